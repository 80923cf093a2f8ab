//! Views that trace rays through a tree.

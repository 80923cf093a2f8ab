//! The three things that a `u32` can count in a build, kept apart by type.

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(bytemuck::Pod, bytemuck::Zeroable, serde::Serialize, serde::Deserialize)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// The number, as an index into a slice.
            #[inline]
            pub const fn get(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

index_type! {
    /// A node's place in the node array.
    NodeIndex
}

index_type! {
    /// A leaf's place in Morton order.
    SortedPosition
}

index_type! {
    /// An instance's place in its source, or in the instance table.
    Row
}

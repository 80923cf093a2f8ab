//! What each source file names, read from its syntax tree.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

/// A module or an item, from the crate's root, as in `["gpu", "Job"]`.
pub type ItemPath = Vec<String>;

#[derive(Default)]
pub struct File {
    /// The path from `src`.
    pub name: String,
    /// The items of this crate that its code uses.
    pub items: BTreeSet<ItemPath>,
    /// The other paths in it, such as `std::fs::File` or `wgpu::Device`.
    pub foreign: BTreeSet<String>,
    /// Where each item that it only passes on comes from.
    reexports: BTreeMap<String, ItemPath>,
}

/// The files by their modules' paths.
pub struct Crate(pub BTreeMap<ItemPath, File>);

impl Crate {
    pub fn parse<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let parse = |(name, text): (&str, &str)| {
            let module = name.trim_end_matches(".rs").trim_end_matches("/mod").split('/');
            let module: ItemPath = module.map(String::from).collect();
            let syntax = syn::parse_file(text).unwrap_or_else(|error| panic!("{name}: {error}"));
            let child = |item: &Item| match item {
                Item::Mod(child) if child.content.is_none() => Some(child.ident.to_string()),
                _ => None,
            };
            let mut reader = Reader {
                scope: module.clone(),
                modules: BTreeMap::from_iter(
                    syntax
                        .items
                        .iter()
                        .filter_map(child)
                        .map(|child| (child.clone(), [module.as_slice(), &[child]].concat())),
                ),
                file: File { name: name.into(), ..File::default() },
            };
            reader.visit_file(&syntax);
            (module, reader.file)
        };
        Self(files.into_iter().map(parse).collect())
    }

    /// The file that defines an item, behind any re-exports.
    pub fn definer(&self, item: &[String]) -> Option<&File> {
        let (length, file) =
            (0..=item.len()).rev().find_map(|end| Some((end, self.0.get(&item[..end])?)))?;
        match item.get(length).and_then(|name| file.reexports.get(name)) {
            Some(origin) => self.definer(&[origin, &item[length + 1..]].concat()),
            None => Some(file),
        }
    }
}

struct Reader {
    scope: ItemPath,
    /// The names that lead into this crate: child modules, and what `use` has brought in.
    modules: BTreeMap<String, ItemPath>,
    file: File,
}

impl Reader {
    fn resolve(&self, path: &[String]) -> Option<ItemPath> {
        let supers = path.iter().take_while(|name| *name == "super").count();
        Some(match path.first()?.as_str() {
            "crate" => path[1..].to_vec(),
            "super" => [&self.scope[..self.scope.len() - supers], &path[supers..]].concat(),
            first => [self.modules.get(first)?, &path[1..]].concat(),
        })
    }

    fn note(&mut self, path: &[String]) {
        match self.resolve(path).filter(|_| path.len() > 1) {
            Some(item) => self.file.items.insert(item),
            None => self.file.foreign.insert(path.join("::")),
        };
    }

    fn note_use(&mut self, mut path: ItemPath, tree: &UseTree, is_reexport: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.note_use(path, &step.tree, is_reexport);
            }
            UseTree::Group(group) => {
                let each = |tree| self.note_use(path.clone(), tree, is_reexport);
                return group.items.iter().for_each(each);
            }
            UseTree::Glob(_) => return self.note(&path),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        path.extend((name != "self").then(|| name.to_string()));
        let Some(item) = self.resolve(&path) else { return self.note(&path) };
        let alias = alias.unwrap_or_else(|| path[path.len() - 1].clone());
        // Passing on a child's item is no use of it.
        if is_reexport && item.starts_with(&self.scope) {
            self.file.reexports.insert(alias.clone(), item.clone());
        } else {
            self.file.items.insert(item.clone());
        }
        self.modules.insert(alias, item);
    }

    /// A macro's or an attribute's arguments have no syntax tree, so each run of `a::b` is a path.
    fn note_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Vec::new(), 0);
        for token in tokens {
            if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 {
                self.note(&std::mem::take(&mut path));
            }
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.note_tokens(group.stream()),
                _ => {}
            }
        }
        self.note(&path);
    }
}

impl Visit<'_> for Reader {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.note_use(Vec::new(), &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.scope.push(item.ident.to_string());
        visit::visit_item_mod(self, item);
        self.scope.pop();
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(&Vec::from_iter(path.segments.iter().map(|step| step.ident.to_string())));
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.note_tokens(call.tokens.clone());
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.note_tokens(list.tokens.clone());
    }
}

//! No module of `elicit-runtime` imports in a circle, under any choice of features.
//!
//! A file depends on the file that defines each name that it imports or spells out as a path. A re-export is
//! followed to that definition, and counts against the re-exporting file only if its own code uses the name.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Ident, ItemMod, ItemUse, UseTree, Visibility};

/// The segments of a path. A module's path starts below `crate`.
type Segments = Vec<String>;
type Graph = BTreeMap<Segments, BTreeSet<Segments>>;

#[derive(Default)]
struct Module {
    /// The module whose file this one is in. It is the module itself, unless that is written inline.
    file: Segments,
    /// The names that `use` items bind, each with the path that it stands for.
    imports: Vec<(String, Segments)>,
    /// The paths that the module depends on, as they are written.
    paths: Vec<Segments>,
}

struct Crate<'a> {
    src: &'a Path,
    modules: BTreeMap<Segments, Module>,
    /// The module that is being read.
    current: Segments,
}

impl Crate<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.current.clone()).or_default()
    }

    fn read_file(&mut self) {
        let name = if self.current.is_empty() { "lib".to_owned() } else { self.current.join("/") };
        let text = fs::read_to_string(self.src.join(format!("{name}.rs")))
            .or_else(|_| fs::read_to_string(self.src.join(&name).join("mod.rs")));
        self.modules.insert(self.current.clone(), Module { file: self.current.clone(), ..Module::default() });
        self.visit_file(&syn::parse_file(&text.expect(&name)).expect(&name));
    }

    fn read_use(&mut self, tree: &UseTree, prefix: &[String], is_re_export: bool) {
        let extended = |last: &dyn ToString| [prefix, &[last.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(path) => return self.read_use(&path.tree, &extended(&path.ident), is_re_export),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.read_use(tree, prefix, is_re_export));
            }
            UseTree::Glob(_) => return self.module().paths.push(extended(&"*")),
            UseTree::Name(name) if name.ident == "self" => {
                (prefix[prefix.len() - 1].clone(), prefix.to_vec())
            }
            UseTree::Name(name) => (name.ident.to_string(), extended(&name.ident)),
            UseTree::Rename(rename) => (rename.rename.to_string(), extended(&rename.ident)),
        };
        self.module().paths.extend((!is_re_export).then(|| path.clone()));
        self.module().imports.push((name, path));
    }

    /// Finds the paths in a macro or an attribute, which `syn` leaves unparsed.
    fn read_tokens(&mut self, tokens: TokenStream) {
        let (mut paths, mut colons) = (Vec::<Segments>::new(), 0);
        for token in tokens {
            match (&token, paths.last_mut()) {
                (TokenTree::Ident(word), Some(path)) if colons == 2 => path.push(word.to_string()),
                (TokenTree::Ident(word), _) => paths.push(vec![word.to_string()]),
                (TokenTree::Group(group), _) => self.read_tokens(group.stream()),
                _ => {}
            }
            colons = if token.to_string() == ":" { colons + 1 } else { 0 };
        }
        self.module().paths.extend(paths);
    }

    /// The files that define what `path` names in `module`. There are several if features choose between them.
    fn resolve(&self, module: &[String], path: &[String]) -> Vec<Segments> {
        let Module { file, imports, .. } = &self.modules[module];
        let Some((first, rest)) = path.split_first() else { return vec![file.clone()] };
        let child = [module, &path[..1]].concat();
        match first.as_str() {
            "*" => {
                panic!("import the names of `{}` one by one, so that they can be followed", module.join("::"))
            }
            "crate" => self.resolve(&[], rest),
            "self" => self.resolve(module, rest),
            "super" => self.resolve(&module[..module.len() - 1], rest),
            _ if self.modules.contains_key(&child) => self.resolve(&child, rest),
            _ => {
                // In `use time::time`, the first word is another crate, and following it would never end.
                let targets = imports.iter().filter(|(name, target)| name == first && target[0] != *first);
                let files: Vec<_> =
                    targets.flat_map(|(_, target)| self.resolve(module, &[target, rest].concat())).collect();
                if files.is_empty() { vec![file.clone()] } else { files }
            }
        }
    }
}

impl Visit<'_> for Crate<'_> {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        let is_test = |attribute: &Attribute| {
            attribute.path().is_ident("cfg")
                && attribute.parse_args::<Ident>().is_ok_and(|word| word == "test")
        };
        if item.attrs.iter().any(is_test) {
            return;
        }
        let file = self.module().file.clone();
        self.current.push(item.ident.to_string());
        self.module().file = file;
        if item.content.is_some() {
            visit::visit_item_mod(self, item)
        } else {
            self.read_file()
        }
        self.current.pop();
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.read_use(&item.tree, &[], !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.leading_colon.is_none() {
            self.module().paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.read_tokens(tokens.clone());
    }

    // The path in `pub(in crate::form)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}
}

/// The circles between the files under `src`, and those between sibling modules.
fn circles(src: &Path) -> BTreeSet<String> {
    let mut tree = Crate { src, modules: BTreeMap::new(), current: Vec::new() };
    tree.read_file();
    let (mut files, mut siblings) = (Graph::new(), Graph::new());
    for (name, Module { file: from, imports, paths }) in &tree.modules {
        // A lone word that was not imported is a variable or a keyword, even if a module has that name.
        let counts = |path: &&Segments| path.len() > 1 || imports.iter().any(|(name, _)| *name == path[0]);
        for to in
            paths.iter().filter(counts).flat_map(|path| tree.resolve(name, path)).filter(|to| to != from)
        {
            if let Some(fork) = from.iter().zip(&to).position(|(ours, theirs)| ours != theirs) {
                siblings.entry(from[..=fork].to_vec()).or_default().insert(to[..=fork].to_vec());
            }
            files.entry(from.clone()).or_default().insert(to);
        }
    }
    [files, siblings].iter().flat_map(|graph| graph.keys().filter_map(|start| circle(graph, start))).collect()
}

/// The shortest circle through `start`. It is written from its least member, so that each is reported once.
fn circle(graph: &Graph, start: &Segments) -> Option<String> {
    let (mut trails, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(trail) = trails.pop_front() {
        for next in graph.get(*trail.last()?).into_iter().flatten().filter(|next| seen.insert(*next)) {
            if next == start {
                let mut names: Vec<_> = trail.iter().map(|module| module.join("::")).collect();
                let least = (0..names.len()).min_by_key(|&at| &names[at])?;
                names.rotate_left(least);
                return Some(format!("{} -> {}", names.join(" -> "), names[0]));
            }
            trails.push_back([&trail[..], &[next]].concat());
        }
    }
    None
}

#[test]
fn no_module_of_the_runtime_imports_in_a_circle() {
    let found = Vec::from_iter(circles(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../elicit-runtime/src")));
    assert!(found.is_empty(), "these modules import in a circle:\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    // Here `a::x` uses `b::y` through a re-export. Each case adds one line to this tree.
    let clean = [
        ("lib.rs", "mod a; mod b;"),
        ("a/mod.rs", "mod w; mod x; pub(crate) use x::X; pub struct A;"),
        ("a/w.rs", "pub struct W;"),
        ("a/x.rs", "use super::A; pub struct X(crate::b::Y);"),
        ("b.rs", "mod y; mod z; pub use y::Y;"),
        ("b/y.rs", "pub struct Y;"),
        ("b/z.rs", ""),
    ];
    let cases: [(_, _, &[&str]); 7] = [
        ("lib.rs", "", &[]),
        ("b/y.rs", "#[cfg(test)] mod tests { use crate::a::X; }", &[]),
        ("b/y.rs", "use crate::a::X;", &["a -> b -> a", "a::x -> b::y -> a::x"]),
        ("b/z.rs", "#[cfg(unix)] fn f() { use crate::a::{w::W as V}; }", &["a -> b -> a"]),
        ("b/z.rs", "fn f() { vec![super::super::a::A]; }", &["a -> b -> a"]),
        ("a/mod.rs", "fn f(_: X) {}", &["a -> a::x -> a"]),
        ("a/mod.rs", "fn f() { x::f() }", &["a -> a::x -> a"]),
    ];
    for (changed, line, expected) in cases {
        let src = tempfile::tempdir().unwrap();
        for (file, text) in clean {
            let path = src.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text} {}", if file == changed { line } else { "" })).unwrap();
        }
        assert_eq!(Vec::from_iter(circles(src.path())), expected, "with `{line}` in {changed}");
    }
}

//! Mirrors of real servers, compared with what they serve.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use tempfile::TempDir;

use crate::lab;

/// A file's bytes and date, or `None` for a folder.
pub(crate) type Tree = BTreeMap<PathBuf, Option<(Vec<u8>, SystemTime)>>;

/// Symbolic links and the mirror's state are left out.
pub(crate) fn tree(root: &Path) -> Tree {
    let (mut found, mut folders) = (Tree::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (path, facts) = (entry.path(), entry.metadata().unwrap());
            let name = path.strip_prefix(root).unwrap().to_owned();
            if facts.is_file() {
                found.insert(
                    name,
                    Some((fs::read(&path).unwrap(), facts.modified().unwrap())),
                );
            } else if facts.is_dir() && name != Path::new(".anyget") {
                found.insert(name, None);
                folders.push(path);
            }
        }
    }
    found
}

/// The outcomes of the files.
fn mirror(url: &str, copy: &TempDir) -> Vec<String> {
    let mut command = lab::command();
    command.args(["--mirror", "--strip-prefix", "--json", url]);
    if url.starts_with("gopher:") {
        // Gophernicus lists a name with a question mark, but can't serve it.
        command.args(["--reject", "50%*"]);
    }
    let lines = lab::run(command.current_dir(copy)).json();
    let files = lines.iter().filter(|line| line["size"].is_u64());
    files
        .map(|line| line["outcome"].as_str().unwrap().into())
        .collect()
}

#[track_caller]
pub(crate) fn assert_same(copy: &Tree, source: &Tree, server: &str) {
    assert_eq!(
        Vec::from_iter(copy.keys()),
        Vec::from_iter(source.keys()),
        "{server}"
    );
    for (name, content) in source {
        assert!(copy[name] == *content, "{server}: {name:?} differs");
    }
}

#[test]
fn the_copy_of_a_tree_equals_its_source_and_an_update_saves_nothing() {
    for server in ["VSFTPD", "PROFTPD", "PUREFTPD", "NGINX"] {
        let (copy, url) = (TempDir::new().unwrap(), lab::url(server, "/tree/"));
        let mut source = tree(&lab::root().join("tree"));
        if server == "NGINX" {
            // Its index has no dot files.
            source.remove(Path::new("deep/.message"));
        }
        let files = source.values().flatten().count();
        assert_eq!(mirror(&url, &copy), vec!["saved"; files], "{server}");
        assert_eq!(mirror(&url, &copy), vec!["unchanged"; files], "{server}");
        assert_same(&tree(copy.path()), &source, server);
    }
}

/// The files of a hole, with LF line ends in text, since Gophernicus sends CR LF.
fn items(mut tree: Tree) -> BTreeMap<PathBuf, Vec<u8>> {
    tree.retain(|name, _| !name.ends_with("gophermap") && !name.ends_with("50% #1?.txt"));
    let item = |(name, file): (PathBuf, Option<(Vec<u8>, _)>)| {
        let (mut bytes, _) = file?;
        bytes.retain(|&byte| byte != b'\r' || name.ends_with("binary.bin"));
        Some((name, bytes))
    };
    tree.into_iter().filter_map(item).collect()
}

#[test]
fn the_copy_of_a_hole_has_the_names_of_its_files() {
    for server in ["GOPHERNICUS", "PYGOPHERD"] {
        let copy = TempDir::new().unwrap();
        mirror(&lab::url(server, "/1/names"), &copy);
        let names = |root: &Path| Vec::from_iter(items(tree(root)).into_keys());
        assert_eq!(names(copy.path()), names(&lab::root().join("names")));
    }
}

#[test]
fn the_copy_of_a_hole_has_its_items() {
    for server in ["GOPHERNICUS", "PYGOPHERD"] {
        let copy = TempDir::new().unwrap();
        mirror(&lab::url(server, "/1/pub"), &copy);
        assert!(
            items(tree(copy.path())) == items(tree(&lab::root().join("pub"))),
            "{server}"
        );
    }
}

/// What Gophernicus answers when it serves this folder.
fn served_from(root: &Path, selector: &[u8]) -> Vec<u8> {
    let mut server = Command::new(lab::program("usr/sbin/gophernicus"));
    server
        .args([
            "-h",
            "copy.test",
            "-nr",
            "-nm",
            "-ns",
            "-nv",
            "-nu",
            "-nf",
            "-r",
        ])
        .arg(root);
    let mut server = server
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    server
        .stdin
        .take()
        .unwrap()
        .write_all(&[selector, b"\r\n"].concat())
        .unwrap();
    server.wait_with_output().unwrap().stdout
}

/// The type and name of every item that the menus lead to, with its content.
fn walk(root: &Path, selector: &[u8]) -> Vec<(Vec<u8>, Vec<u8>)> {
    let mut found = Vec::new();
    for line in served_from(root, selector).split(|&byte| byte == b'\n') {
        match Vec::from_iter(line.split(|&byte| byte == b'\t'))[..] {
            [[b'i', ..], ..] | [[b'1', b'.', b'.', ..], ..] => {}
            [[b'1', ..], selector, ..] => found.extend(walk(root, selector)),
            [name, ..] if name.starts_with(b"050%") => {}
            [name, selector, ..] => found.push((name.to_vec(), served_from(root, selector))),
            _ => {}
        }
    }
    found
}

#[cfg(unix)]
#[test]
fn gophernicus_serves_the_copy_of_a_hole() {
    use std::os::unix::fs::PermissionsExt;

    for (folder, count) in [("pub", 3), ("names", 4)] {
        let copy = TempDir::new().unwrap();
        fs::set_permissions(&copy, fs::Permissions::from_mode(0o755)).unwrap();
        mirror(&lab::url("GOPHERNICUS", &format!("/1/{folder}")), &copy);
        let original = walk(&lab::root(), format!("/{folder}").as_bytes());
        assert_eq!(original.len(), count);
        assert_eq!(walk(copy.path(), b"/"), original);
    }
}

#[test]
fn a_newsgroup_is_saved_article_by_article() {
    let (copy, url) = (TempDir::new().unwrap(), lab::url("INN", "/rec.gardening"));
    assert_eq!(mirror(&url, &copy), ["saved"; 8]);
    assert_eq!(mirror(&url, &copy), ["unchanged"; 8]);
    for number in [1, 2, 3, 5, 6, 8, 9, 10] {
        let saved = fs::read(copy.path().join(format!("{number}.eml"))).unwrap();
        assert_eq!(saved, lab::article("rec.gardening", number));
    }
}

#[test]
fn every_hit_of_a_catalogue_is_saved() {
    let copy = TempDir::new().unwrap();
    assert_eq!(
        mirror(&lab::url("YAZ", "/Default/search?query=7"), &copy).len(),
        7
    );
    assert_eq!(tree(copy.path()).len(), 7);
}

//! Paths inside the mirror's folder, made safe from whatever a server names.

use std::path::{Path, PathBuf};

use anyget::text::printable;
use anyget::url::percent;

use crate::digest::Digest;

/// The folder of the mirror's own state.
pub(crate) const STATE_FOLDER: &str = ".anyget";
/// The longest name that the usual file systems take, in bytes.
const MAX_NAME_LENGTH: usize = 255;
/// The longest ending, with its dot, that counts as an extension.
const MAX_EXTENSION_LENGTH: usize = 16;

/// A path that stays inside the mirror's folder. It is kept percent-encoded, as a link has it.
///
/// The empty one is the folder itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LocalPath(String);

impl LocalPath {
    /// Makes it safe again, since the state that it is read from may have been edited.
    pub(crate) fn from_encoded(text: &str) -> Self {
        let names = text.split('/').map(percent::decode);
        names.fold(Self::default(), |path, name| path.join(&name))
    }

    pub(crate) fn encoded(&self) -> &str {
        &self.0
    }

    /// Adds a name. It stays as it is unless it would lead elsewhere, or no disk could hold it.
    pub(crate) fn join(mut self, name: &[u8]) -> Self {
        if name.is_empty() {
            return self;
        }
        let is_state = self.0.is_empty() && name.eq_ignore_ascii_case(STATE_FOLDER.as_bytes());
        let mut name = escaped(name, is_state || matches!(name, b"." | b".."));
        if name.len() > MAX_NAME_LENGTH {
            name = marked(&name, Digest::of(&name));
        }
        if !self.0.is_empty() {
            self.0.push('/');
        }
        self.0 += &for_any_link(&percent::encode_component(&name));
        self
    }

    /// The same path with a mark in its name, which tells it from another that wants that name.
    pub(crate) fn with_mark(&self, mark: Digest) -> Self {
        self.parent().join(&marked(&self.name(), mark))
    }

    pub(crate) fn parent(&self) -> Self {
        Self(self.0.rsplit_once('/').unwrap_or_default().0.to_owned())
    }

    pub(crate) fn name(&self) -> Vec<u8> {
        percent::decode(self.0.rsplit('/').next().unwrap_or_default()).into_owned()
    }

    /// The folders on the way, outermost first, and then the path itself.
    pub(crate) fn steps(&self) -> impl Iterator<Item = Self> {
        let ends = self.0.match_indices('/').map(|(at, _)| at);
        let ends = ends.chain(Some(self.0.len()).filter(|&length| length > 0));
        ends.map(|end| Self(self.0[..end].to_owned()))
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        percent::decode(&self.0).into_owned()
    }

    pub(crate) fn to_path(&self) -> PathBuf {
        match self.0.is_empty() {
            true => ".".into(),
            false => path_from_bytes(&self.bytes()),
        }
    }

    pub(crate) fn within(&self, folder: &Path) -> PathBuf {
        folder.join(self.to_path())
    }

    /// The relative reference by which a file in `folder` reaches this path.
    pub(crate) fn link_from(&self, folder: &Self) -> String {
        let from: Vec<_> = folder.0.split_terminator('/').collect();
        let to: Vec<_> = self.0.split_terminator('/').collect();
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        "../".repeat(from.len() - shared) + &to[shared..].join("/")
    }
}

/// Escapes what a URL may hold, but what would end it in CSS or in an attribute.
pub(crate) fn for_any_link(url: &str) -> String {
    let mut link = String::with_capacity(url.len());
    for c in url.chars() {
        match c {
            '\'' | '(' | ')' => link += &format!("%{:02X}", c as u8),
            _ => link.push(c),
        }
    }
    link
}

#[cfg(unix)]
pub(crate) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
pub(crate) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Writes as `%XX` what a name can't hold, or what a terminal would act on.
fn escaped(name: &[u8], escapes_first: bool) -> Vec<u8> {
    let mut safe = Vec::with_capacity(name.len());
    let mut push =
        |bytes: &[u8], is_unsafe: bool| match is_unsafe || escapes_first && safe.is_empty() {
            true => safe.extend(
                bytes
                    .iter()
                    .flat_map(|byte| format!("%{byte:02X}").into_bytes()),
            ),
            false => safe.extend_from_slice(bytes),
        };
    let mut buffer = [0; 4];
    for chunk in name.utf8_chunks() {
        for c in chunk.valid().chars() {
            let is_reserved = c == '/' || cfg!(windows) && "\\<>:\"|?*".contains(c);
            let text: &str = c.encode_utf8(&mut buffer);
            let is_control = c.is_control() || !c.is_ascii() && printable(text) != text;
            push(text.as_bytes(), is_reserved || is_control);
        }
        // Only these systems take any bytes as a name.
        push(
            chunk.invalid(),
            cfg!(any(not(unix), target_vendor = "apple")),
        );
    }
    safe
}

/// `name~MARK.ext`, cut to fit.
fn marked(name: &[u8], mark: Digest) -> Vec<u8> {
    let is_extension = |&dot: &usize| dot > 0 && name.len() - dot <= MAX_EXTENSION_LENGTH;
    let dot = name.iter().rposition(|&byte| byte == b'.');
    let (stem, extension) = name.split_at(dot.filter(is_extension).unwrap_or(name.len()));
    let mark = format!("~{mark:.8}");
    let room = MAX_NAME_LENGTH - mark.len() - extension.len();
    let kept = str::from_utf8(stem).map_or(room.min(stem.len()), |it| it.floor_char_boundary(room));
    [&stem[..kept], mark.as_bytes(), extension].concat()
}

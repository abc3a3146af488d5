//! Writing the labels and numbers of a page's links, and noting where each one leads.

use std::sync::Arc;

use anyget_url::Url;

use super::layout::{End, Layout, Start};
use super::link::{Link, LinkLabels, Strings, Targets};
use super::search_form::SearchForm;
use crate::html::{Attribute, Tag};
use crate::markup::split_refresh;

#[derive(Debug, Default)]
pub(super) struct LinkWriter {
    mode: LinkLabels,
    /// Whether the innermost open block is preformatted.
    pub(super) is_preformatted: bool,
    labels: Vec<(Start, End)>,
    hrefs: Strings,
    searches: Vec<usize>,
    pictures: Vec<usize>,
    open_link: Option<(Start, String)>,
    /// The numbers of a preformatted line's links. They go at its end, so that it keeps its shape.
    line_numbers: String,
    form: Option<SearchForm>,
}

impl LinkWriter {
    pub(super) fn new(mode: LinkLabels) -> Self {
        Self {
            mode,
            ..Self::default()
        }
    }

    /// The links, once the layout is finished.
    pub(super) fn finish(self, layout: &Layout, base: Url) -> Vec<Link> {
        let targets = Arc::new(Targets {
            base,
            hrefs: self.hrefs,
            searches: self.searches,
            pictures: self.pictures,
        });
        let links = self.labels.into_iter().enumerate().map(|(index, label)| {
            Link::new(layout.start(label.0)..layout.end(label.1), index, &targets)
        });
        links.collect()
    }

    /// Ends the block at this depth. A form that asks for words gets its link here.
    pub(super) fn close_block(&mut self, layout: &mut Layout, depth: usize) {
        let form = self.form.take_if(|form| form.depth == depth);
        if let Some(href) = form.and_then(SearchForm::into_href) {
            self.add_search(layout, "[search]", &href);
        }
        self.write_line_numbers(layout);
    }

    pub(super) fn open_link(&mut self, layout: &mut Layout, href: &str) {
        self.close_link(layout);
        let href = href.trim_ascii().replace(['\t', '\r', '\n'], "");
        self.open_link = Some((layout.next_character(), href));
    }

    pub(super) fn close_link(&mut self, layout: &mut Layout) {
        if let Some((start, href)) = self.open_link.take()
            && layout.is_placed(start)
        {
            self.labels.push((start, layout.last_character()));
            self.hrefs.push(&href);
            if self.mode == LinkLabels::Numbered {
                self.write_number(layout);
            }
        }
    }

    fn write_number(&mut self, layout: &mut Layout) {
        let number = format!("[{}]", self.labels.len());
        if !self.is_preformatted {
            return layout.append(&number, true);
        }
        self.line_numbers.extend([" ", &number]);
        if layout.is_line_over() {
            self.write_line_numbers(layout);
        }
    }

    pub(super) fn write_line_numbers(&mut self, layout: &mut Layout) {
        layout.append(&std::mem::take(&mut self.line_numbers), false);
    }

    /// Whether what has no words of its own is to be made a link here. Links don't nest.
    fn adds_links(&self) -> bool {
        self.mode != LinkLabels::Authored && self.open_link.is_none()
    }

    fn write_link(&mut self, layout: &mut Layout, label: &str, href: &str) {
        self.open_link(layout, href);
        layout.write(label);
        self.close_link(layout);
    }

    /// Writes a link that stands for a whole element, apart from the words around it.
    fn add_link(&mut self, layout: &mut Layout, label: &str, href: &str) {
        if self.adds_links() {
            layout.want_blanks(1);
            self.write_link(layout, label, href);
            layout.want_blanks(1);
        }
    }

    fn add_search(&mut self, layout: &mut Layout, label: &str, href: &str) {
        let index = self.labels.len();
        self.add_link(layout, label, href);
        self.searches.extend(index..self.labels.len());
    }

    pub(super) fn image(&mut self, layout: &mut Layout, tag: &Tag) {
        let is_link_unlabelled =
            (self.open_link.as_ref()).is_some_and(|(start, _)| !layout.is_placed(*start));
        let source = tag.get(Attribute::Source);
        let source = source.filter(|source| self.adds_links() && is_address(source));
        let label = match tag.get(Attribute::Alt).as_deref().map(str::trim) {
            None if is_link_unlabelled || source.is_some() => "[image]".to_owned(),
            None | Some("") => return,
            Some(alt) if alt.starts_with('[') => alt.to_owned(),
            Some(alt) => format!("[{alt}]"),
        };
        match source {
            Some(source) => {
                let index = self.labels.len();
                self.write_link(layout, &label, &source);
                self.pictures.extend(index..self.labels.len());
            }
            None => layout.write(&label),
        }
    }

    /// Handles the elements that show nothing but a link. `depth` counts the open blocks.
    pub(super) fn add_link_for(&mut self, layout: &mut Layout, tag: &Tag, depth: usize) {
        if self.mode == LinkLabels::Authored {
            return;
        }
        let address = |attribute| tag.get(attribute).filter(|value| is_address(value));
        match tag.name.as_bytes() {
            b"area" => {
                if let Some(href) = address(Attribute::Href) {
                    let alt = tag.get(Attribute::Alt).filter(|alt| !alt.trim().is_empty());
                    self.add_link(
                        layout,
                        &format!("[{}]", alt.as_ref().unwrap_or(&href)),
                        &href,
                    );
                }
            }
            b"iframe" => {
                if let Some(source) = address(Attribute::Source) {
                    self.add_link(layout, &frame_label(tag, &source), &source);
                }
            }
            b"isindex" => {
                let prompt = tag.get(Attribute::Prompt);
                let label = prompt.map(|prompt| format!("[search: {}]", prompt.trim()));
                let action = tag.get(Attribute::Action);
                self.add_search(
                    layout,
                    label.as_deref().unwrap_or("[search]"),
                    action.as_deref().unwrap_or("?"),
                );
            }
            b"meta" => {
                let header = tag.get(Attribute::HttpEquiv).unwrap_or_default();
                let content = tag.get(Attribute::Content).unwrap_or_default();
                let (_, target) = split_refresh(&content);
                if header.trim().eq_ignore_ascii_case("refresh") && is_address(target) {
                    self.add_link(layout, &format!("[go on to {target}]"), target);
                }
            }
            b"form" if self.form.is_none() => self.form = SearchForm::open(tag, depth),
            _ => self.form.iter_mut().for_each(|form| form.add(tag)),
        }
    }

    pub(super) fn frame(&mut self, layout: &mut Layout, tag: &Tag) {
        if let Some(source) = tag.get(Attribute::Source) {
            self.write_link(layout, &frame_label(tag, &source), &source);
        }
    }
}

fn frame_label(tag: &Tag, source: &str) -> String {
    format!(
        "[frame: {}]",
        tag.get(Attribute::Name).as_deref().unwrap_or(source)
    )
}

/// Whether a reference names another resource, and is not the content itself.
fn is_address(reference: &str) -> bool {
    let reference = reference.trim();
    !reference.is_empty() && !reference.starts_with("data:") && !reference.starts_with("about:")
}

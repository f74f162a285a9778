//! Lowers the tags that give text: `!secret`, `!file` and `!join`.

use yiac_config::{Data, Kind, Node, Shape, Tag, conform};

use super::{Lower, secret_variable};

/// What `!file` may add to one stack.
const MAX_FILE_BYTES: usize = 64 << 20;

impl Lower<'_> {
    pub(super) fn secret(&mut self, written: &Node) -> Option<Data> {
        let name = written.key();
        if !crate::address::is_identifier(name) || name.contains('-') {
            let help = "write the name of an environment variable, such as `!secret APP_TOKEN`, never the value";
            return self.fail(&written.span, "this is not the name of a secret", help);
        }
        if let Some(error) = yiac_config::check_secret_name(written) {
            self.errors.push(error);
            return None;
        }
        self.uses
            .secrets
            .entry(name.to_owned())
            .or_insert_with(|| written.span.clone());
        Some(Data::Code(format!("var.{}", secret_variable(name))))
    }

    pub(super) fn file(&mut self, written: &Node) -> Option<Data> {
        let span = &written.span;
        let path = self.committed_path(Tag::File, written)?;
        if self.file_bytes > MAX_FILE_BYTES {
            return None;
        }
        match self
            .scope
            .tree
            .text(&path)
            .inspect(|text| self.file_bytes += text.len())
        {
            Ok(_) if self.file_bytes > MAX_FILE_BYTES => {
                let message = format!(
                    "`!file` adds more than {} MiB to this stack",
                    MAX_FILE_BYTES >> 20
                );
                self.fail(span, message, "read large files in a module of your own")
            }
            Ok(text) => Some(Data::Text(text)),
            Err(error) => self.fail(
                span,
                format!("cannot read {path}: {error}"),
                "paths are relative to this YAML file",
            ),
        }
    }

    pub(super) fn join(&mut self, list: &Node) -> Option<Data> {
        if !matches!(list.kind, Kind::List(_)) {
            return self.fail(
                &list.span,
                "`!join` takes a list",
                "write `!join [text, !ref TYPE.NAME.ATTRIBUTE, text]`",
            );
        }
        let parts = conform(list, &Shape::List(Box::new(Shape::Text)), "!join", self);
        Some(Data::Code(format!("join(\"\", {})", parts.to_hcl())))
    }
}

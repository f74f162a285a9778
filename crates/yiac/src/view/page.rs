//! A report, written for the terminal and as Markdown at once. Whatever it is given stays text.

use yiac_plan::escape::{fenced, html_code, one_line, prose};
use yiac_plan::printable;

use super::output::BOLD;

pub struct Page {
    pub text: String,
    pub markdown: String,
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self {
            text: format!("{BOLD}{}{BOLD:#}\n", one_line(title)),
            markdown: format!("## {}\n", prose(title)),
        }
    }

    fn heading(&mut self, title: &str) {
        self.text += &format!("\n{BOLD}{}{BOLD:#}\n", one_line(title));
        self.markdown += &format!("\n### {}\n\n", prose(title));
    }

    /// Each item is a subject and a sentence. An empty list has no heading either.
    pub fn list(&mut self, title: &str, items: impl IntoIterator<Item = (String, String)>) {
        for (at, (subject, sentence)) in items.into_iter().enumerate() {
            if at == 0 {
                self.heading(title);
            }
            self.text += &format!("  {}: {}\n", one_line(&subject), one_line(&sentence));
            self.markdown += &format!("- {}: {}\n", html_code(&subject), prose(&sentence));
        }
    }

    pub fn table<const N: usize>(
        &mut self,
        header: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) {
        self.markdown += &format!("\n| {} |\n|{}\n", header.join(" | "), " --- |".repeat(N));
        let mut lines = vec![header.map(str::to_owned)];
        for row in rows {
            let is_plain = |cell: &str| {
                cell.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ') && cell.len() < 40
            };
            let cells = row.each_ref().map(|cell| {
                if is_plain(cell) {
                    cell.clone()
                } else {
                    html_code(cell)
                }
            });
            self.markdown += &format!("| {} |\n", cells.join(" | "));
            lines.push(row.map(|cell| one_line(&cell)));
        }
        let widths: [_; N] = std::array::from_fn(|at| {
            lines
                .iter()
                .map(|line| line[at].chars().count())
                .max()
                .unwrap_or(0)
        });
        for line in &lines {
            let padded: String = line
                .iter()
                .zip(widths)
                .map(|(cell, width)| format!("{cell:width$}  "))
                .collect();
            self.text += &format!("\n  {}", padded.trim_end());
        }
        self.text.push('\n');
    }

    pub fn diff(&mut self, title: &str, lines: &[String]) {
        if !lines.is_empty() {
            self.heading(title);
            self.text
                .extend(lines.iter().map(|line| format!("  {}\n", one_line(line))));
            self.markdown += &fenced("diff", &printable(&lines.join("\n")));
        }
    }
}

//! Live progress on standard error: a spinner for each stack on a terminal, plain lines elsewhere.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use yiac_exec::Progress;
use yiac_host::Host;
use yiac_plan::{Safe, printable};

use crate::view::output::say;

pub struct Terminal {
    spinners: Option<MultiProgress>,
    running: RefCell<HashMap<String, (Instant, ProgressBar)>>,
}

impl Terminal {
    pub fn new(host: &Host) -> Self {
        let is_live = std::io::stderr().is_terminal()
            && host.var("CI").is_none()
            && host.var("TERM") != Some("dumb");
        Self {
            spinners: is_live.then(MultiProgress::new),
            running: RefCell::default(),
        }
    }

    fn spinner(&self) -> ProgressBar {
        let Some(spinners) = &self.spinners else {
            return ProgressBar::hidden();
        };
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}")
            .expect("the template is valid");
        let spinner = spinners.add(
            ProgressBar::new_spinner()
                .with_style(style)
                .with_finish(indicatif::ProgressFinish::AndClear),
        );
        spinner.enable_steady_tick(Duration::from_millis(100));
        spinner
    }
}

impl Progress for Terminal {
    fn step(&self, stack: &str, doing: &Safe) {
        let line = printable(&format!("{stack}: {doing}"));
        let mut running = self.running.borrow_mut();
        let (_, spinner) = running
            .entry(stack.to_owned())
            .or_insert_with(|| (Instant::now(), self.spinner()));
        if self.spinners.is_some() {
            spinner.set_message(line)
        } else {
            say(&line)
        }
    }

    fn finish(&self, stack: &str, outcome: &Safe) {
        let started = self
            .running
            .borrow_mut()
            .remove(stack)
            .map(|(started, _)| started);
        let Some(started) = started.filter(|_| !outcome.is_empty()) else {
            return;
        };
        let print = || {
            say(&printable(&format!(
                "{stack}: {outcome} ({:.1}s)",
                started.elapsed().as_secs_f64()
            )))
        };
        self.spinners
            .as_ref()
            .map_or_else(print, |spinners| spinners.suspend(print));
    }
}

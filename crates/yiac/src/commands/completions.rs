//! `yiac completions`.

use clap::Args;

use crate::exit;
use crate::view::output::print;

#[derive(Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, mut cli: clap::Command) -> u8 {
        // The generator would panic if it wrote straight to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "yiac", &mut script);
        print(&String::from_utf8_lossy(&script));
        exit::DONE
    }
}

//! `yiac schema`.

use yiac_error::Error;
use yiac_plan::printable;
use yiac_setup::editor::{self, OldSchemas};

use crate::app::App;
use crate::view::output::say;
use crate::{exit, view};

pub fn run(app: &App) -> Result<u8, Error> {
    let written = editor::write(app.consumer()?, &app.host, OldSchemas::Replace)?;
    view::written_files(&written.files, app.format());
    for note in &written.notes {
        say(&printable(&format!("note: {note}")));
    }
    Ok(exit::DONE)
}

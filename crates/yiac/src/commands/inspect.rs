//! `yiac inspect`.

use serde_json::json;
use yiac_error::Error;

use crate::app::App;
use crate::exit;
use crate::view::output::print_json;

pub async fn run(app: &App) -> Result<u8, Error> {
    let request = app.request_for(app.strict_consumer()?, Vec::new());
    print_json(&json!({ "stacks": yiac_fleet::inspect(request).await }));
    Ok(exit::DONE)
}

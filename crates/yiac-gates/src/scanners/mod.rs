//! The scanners. An answer that is not understood blocks.
//!
//! Trivy runs here, and reads the plan's true values. Infracost and Wiz send data away, so they get the redacted plan.

mod infracost;
mod tflint;
mod trivy;
mod wiz;

pub(crate) use infracost::Estimate;
use serde_json::Value;
pub use tflint::TFLINT_CONFIG;
use yiac_plan::Plan;

use crate::runner::{Runner, Toolbox};
use crate::{RawFinding, items, text};

#[derive(Default)]
pub(crate) struct Scan {
    pub raw_findings: Vec<RawFinding>,
    pub estimate: Option<Estimate>,
}

pub(crate) async fn scan(toolbox: &Toolbox<'_>, name: &str, plan: &Plan) -> Scan {
    let scan = async {
        let runner = Runner::new(toolbox, name).await?.hiding(&plan.redactor);
        let raw_findings = match name {
            "trivy" => trivy::scan(&runner, plan).await?,
            "tflint" => tflint::scan(&runner).await?,
            "wiz" => wiz::scan(&runner, plan).await?,
            _ => {
                return Ok(Scan {
                    raw_findings: Vec::new(),
                    estimate: Some(infracost::scan(&runner, plan).await?),
                });
            }
        };
        Ok(Scan {
            raw_findings,
            estimate: None,
        })
    };
    scan.await.unwrap_or_else(|why: String| Scan {
        raw_findings: vec![RawFinding::broken(name, &why)],
        estimate: None,
    })
}

/// A scanner's JSON, which must have this `field`.
fn answer(bytes: &[u8], field: &str) -> Result<Value, String> {
    let parsed = serde_json::from_slice(bytes)
        .ok()
        .filter(|json: &Value| json.get(field).is_some());
    parsed.ok_or_else(|| format!("its answer is not JSON with `{field}`. Check its version."))
}

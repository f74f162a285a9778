//! What one platform makes of a consumer. A later binary reads this from an earlier one, so fields may only be added.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use yiac_config::walk;
use yiac_engine::Machine;
use yiac_error::Error;
use yiac_exec::{Phase, Session};
use yiac_plan::Problem;
use yiac_repo::store::stored_schemas;
use yiac_run::Request;
use yiac_types::StackId;

#[derive(Serialize, Deserialize)]
pub struct Inspected {
    pub id: StackId,
    pub errors: Vec<Problem>,
    /// Why its `resource.*` and `data.*` entries could not be checked.
    pub gaps: Vec<Problem>,
    pub parts: BTreeMap<String, String>,
    #[serde(default)]
    pub deprecated: Vec<Problem>,
}

/// Every stack, whichever ones the request names.
pub async fn inspect(request: Request<'_>) -> Vec<Inspected> {
    let Request {
        consumer,
        host,
        progress,
        ..
    } = request;
    let policies = ["policies", yiac_config::PLATFORM_POLICIES]
        .into_iter()
        .flat_map(|dir| walk(&*consumer.platform, dir, &super::is_idle).unwrap_or_default());
    let hash = |path: String| {
        (
            hex::encode(Sha256::digest(
                consumer.platform.read(&path).unwrap_or_default(),
            )),
            path,
        )
    };
    let policies = json!(policies.map(hash).collect::<Vec<_>>());
    let (graph, all) = (
        &consumer.graph,
        Vec::from_iter(0..consumer.graph.stacks.len()),
    );
    // Stacks with the same providers lack the same schemas.
    let (session, mut gaps) = (
        Session::new(
            consumer,
            host,
            progress,
            Phase::Plan,
            Machine::measure(1, None),
        ),
        BTreeMap::new(),
    );
    for &at in all.iter().filter(|&&at| consumer.check(&[at]).is_ok()) {
        if let Entry::Vacant(slot) = gaps.entry(graph.schemas_for(at)) {
            slot.insert(
                session
                    .toolchain()
                    .fetch_schemas(consumer, &[at])
                    .await
                    .err()
                    .map(|it| it.problems())
                    .unwrap_or_default(),
            );
        }
    }
    let schemas = stored_schemas(consumer, &all, host);
    let inspect = |at: usize| {
        let checked = consumer
            .check(&[at])
            .and_then(|()| Error::unless_empty(graph.check_types(at, &schemas)));
        let parts = checked.and_then(|()| {
            graph
                .parts(at, &schemas, &policies)
                .ok_or_else(|| Error::failed("its root cannot be rendered", ""))
        });
        let (errors, gaps, parts) = match parts {
            Ok(parts) => (Vec::new(), gaps[&graph.schemas_for(at)].clone(), parts),
            Err(error) => (error.problems(), Vec::new(), BTreeMap::new()),
        };
        Inspected {
            id: graph.stacks[at].id.clone(),
            errors,
            gaps,
            parts,
            deprecated: Error::Input(graph.deprecated_inputs(at)).problems(),
        }
    };
    all.into_par_iter().map(inspect).collect()
}

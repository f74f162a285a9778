//! Keeps the platform's ref the same in `config.yaml` and in the workflows, and records the tools' checksums.

use futures::future::join_all;
use yiac_config::{CONFIG_FILE, Tree, load_yaml};
use yiac_engine::Tool;
use yiac_error::Error;
use yiac_host::Host;
use yiac_repo::Consumer;

use yiac_repo::tools::{OWN_RECORD, PLATFORM_RECORD, read_record};

const RECORD_HEADING: &str = "# The SHA-256 that each tool's download must have. `yiac pin` adds lines, and never changes one.\n";

/// What recording the tools' checksums did.
pub struct Recorded {
    /// The record's path, if it changed.
    pub file: Option<String>,
    /// Why some checksums are still not recorded.
    pub gaps: Vec<String>,
}

pub(crate) fn check_name(what: &str, name: &str) -> Result<(), Error> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./+".contains(c));
    if is_plain {
        Ok(())
    } else {
        Err(Error::usage(
            format!("`{name}` is not a {what}"),
            "Use letters, digits and `-_./`.",
        ))
    }
}

/// Moves the consumer to another platform ref, and gives the files that changed.
pub fn pin(consumer: &Consumer, reference: &str) -> Result<Vec<String>, Error> {
    check_name("git ref", reference)?;
    let tree = &*consumer.tree;
    let config = if tree.read(CONFIG_FILE).is_ok() {
        CONFIG_FILE
    } else {
        "config.yml"
    };
    let documents = load_yaml(tree, config, &mut Vec::new()).unwrap_or_default();
    let pinned = documents.first().and_then(|document| {
        document
            .get("workflow")?
            .items()
            .first()?
            .get("iac_shared_module_ref")
    });
    let pinned = pinned.ok_or_else(|| {
        Error::usage(
            format!("{config} has no `workflow.iac_shared_module_ref`"),
            "Add it.",
        )
    })?;
    let callers = consumer.callers().into_iter();
    let mut edits: Vec<_> = callers.map(|it| (it.path, it.text, it.refs)).collect();
    edits.push((
        config.to_owned(),
        tree.text(config).unwrap_or_default(),
        vec![pinned.span.bytes()],
    ));
    for (path, text, places) in &mut edits {
        places
            .iter()
            .rev()
            .for_each(|at| text.replace_range(at.clone(), reference));
        std::fs::write(consumer.root.join(&path), text)
            .map_err(|error| Error::file(path.as_ref(), error))?;
    }
    Ok(edits.into_iter().map(|(path, ..)| path).collect())
}

/// Records the checksums of the tools that the consumer uses, other than those that the platform has recorded.
pub async fn record(consumer: &Consumer, host: &Host) -> Result<Recorded, Error> {
    add_to_record(
        consumer,
        &*consumer.tree,
        OWN_RECORD,
        consumer.tools(),
        host,
    )
    .await
}

/// Records the checksums of all that a checkout of the platform pins. The `checkout` is its own platform.
pub async fn record_for_platform(checkout: &Consumer, host: &Host) -> Result<Recorded, Error> {
    let pins = &checkout.graph.pins;
    let tools = pins
        .engines
        .iter()
        .chain(&pins.tools)
        .filter_map(|(name, version)| Tool::named(name, version));
    add_to_record(
        checkout,
        &*checkout.platform,
        PLATFORM_RECORD,
        tools.collect(),
        host,
    )
    .await
}

async fn add_to_record(
    consumer: &Consumer,
    tree: &dyn Tree,
    path: &str,
    tools: Vec<Tool>,
    host: &Host,
) -> Result<Recorded, Error> {
    let before = read_record(tree, path).map_err(|mistake| Error::Input(vec![mistake]))?;
    let (mut record, mut gaps) = (before.clone(), Vec::new());
    let published = join_all(
        tools
            .iter()
            .map(|tool| tool.published(host.var(&tool.mirror_variable()))),
    )
    .await;
    for (tool, published) in tools.iter().zip(published) {
        for (name, sum) in published.iter().flatten() {
            let is_same = consumer
                .checksums
                .get(name)
                .map_or_else(|| record.add(name, sum), |known| known == sum);
            if !is_same {
                let message = format!(
                    "the checksum of {name} is no longer the recorded one, so it has been replaced"
                );
                return Err(Error::blocked(
                    message,
                    "Find out why from its makers before you delete the recorded line.",
                ));
            }
        }
        let failure = published
            .into_iter()
            .find_map(Result::err)
            .filter(|_| !tool.is_recorded(&consumer.checksums));
        gaps.extend(failure.map(|why| format!("not every checksum of {tool} is recorded: {why}")));
    }
    if record == before {
        return Ok(Recorded { file: None, gaps });
    }
    let written = std::fs::write(
        consumer.root.join(path),
        format!("{RECORD_HEADING}{record}"),
    );
    written.map_err(|error| Error::file(path.as_ref(), error))?;
    Ok(Recorded {
        file: Some(path.to_owned()),
        gaps,
    })
}

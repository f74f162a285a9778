//! Leaves out the folders that look like stacks and are none, or that cannot run here.

use std::collections::HashSet;

use yiac_config::Runner;
use yiac_hcl::ExistingStack;

use super::environments::Environments;
use super::{Notes, ancestors};

/// Folders that hold code to be copied or tried out.
const SAMPLES: &str = "boilerplate examples fixtures scaffold skeleton template templates testdata";
/// These do so only where a module's code lies.
const SAMPLES_OF_MODULES: &str = "example test tests";

pub(super) fn deployable<'a>(
    found: &'a [ExistingStack],
    environments: &Environments<'a>,
    notes: &mut Notes,
) -> Vec<&'a ExistingStack> {
    let sources: HashSet<_> = found
        .iter()
        .flat_map(|it| &it.sources)
        .map(String::as_str)
        .collect();
    let mut is_deployable = |stack: &&'a ExistingStack| {
        let path = stack.declared.path.as_str();
        let reason = if is_template(stack, environments) {
            "Templates and examples"
        } else if is_source(stack, &sources) {
            "Modules and units that other stacks are made from"
        } else if stack.runs_remotely {
            "These plan on HCP Terraform or another service, whose remote runs are not supported"
        } else if stack.excluded_at.is_some() {
            "Terragrunt excludes these"
        } else if !path
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./ ".contains(c))
        {
            "These paths cannot be IDs. Give each an entry with an `id`"
        } else {
            return true;
        };
        notes.skip(reason, path);
        false
    };
    found.iter().filter(&mut is_deployable).collect()
}

fn is_among(names: &str, name: &str) -> bool {
    let name = name.trim_start_matches('_');
    names.split(' ').any(|it| it.eq_ignore_ascii_case(name))
}

fn is_template<'a>(stack: &'a ExistingStack, environments: &Environments<'a>) -> bool {
    let path = &stack.declared.path;
    // Below an environment, `templates` is what the stack deploys.
    let outside = environments.of(path).map_or(usize::MAX, |it| it.part + 1);
    let mut parts = path.split('/').take(outside);
    let in_modules = path.split('/').any(|part| part == "modules");
    let is_sample =
        |part: &str| is_among(SAMPLES, part) || (in_modules && is_among(SAMPLES_OF_MODULES, part));
    let first = path.split('/').next().unwrap_or_default();
    let is_top_template =
        first.ends_with("-template") && !stack.missing_backend_settings().is_empty();
    let mut settings = (stack.backend.iter()).flat_map(|(_, options)| options.values());
    let has_gap = |text: &str| ["{{", "<", "%%"].iter().any(|mark| text.contains(mark));
    parts.any(is_sample)
        || is_top_template
        || has_gap(path)
        || settings.any(|it| it.as_str().is_some_and(has_gap))
}

/// Terragrunt's modules often declare an empty backend, which does not make them roots.
fn is_source(stack: &ExistingStack, sources: &HashSet<&str>) -> bool {
    let path = stack.declared.path.as_str();
    match stack.declared.kind {
        Runner::Terragrunt if stack.generated.is_some() => {
            ancestors(path).any(|it| sources.contains(it))
        }
        // A stack file that is only a source may not load where it lies.
        Runner::Terragrunt => {
            sources.contains(path)
                || (!stack.refusals.is_empty() && ancestors(path).any(|it| sources.contains(it)))
        }
        Runner::Terraform => {
            let is_empty = (stack.backend.as_ref()).is_some_and(|(_, options)| options.is_empty());
            is_empty && (sources.contains(path) || path.split('/').any(|part| part == "modules"))
        }
    }
}

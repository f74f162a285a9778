//! What a consumer's own files add to the gates: its Rego, and the modules that hold data.

use std::collections::BTreeSet;

use yiac_config::{PLATFORM_FOLDER, PLATFORM_POLICIES};
use yiac_gates::Policies;
use yiac_plan::Plan;

use crate::Consumer;

impl Consumer {
    pub fn policies(&self) -> Option<&Policies> {
        (!self.graph.policies.is_empty()).then(|| {
            self.own_policies
                .get_or_init(|| Policies::read(&*self.tree, "policies", "policies"))
        })
    }

    /// The platform team's own Rego, if there is any. A folder that cannot be read counts, and so blocks.
    pub fn platform_policies(&self) -> Option<Policies> {
        let files = self.platform.list(PLATFORM_POLICIES);
        let name = format!("{PLATFORM_FOLDER}{PLATFORM_POLICIES}");
        (!files.is_ok_and(|all| all.iter().all(|it| it.name.starts_with('.'))))
            .then(|| Policies::read(&*self.platform, PLATFORM_POLICIES, &name))
    }

    /// What a plan destroys in stateful modules. Their entries may be gone, so the modules are read afresh.
    pub fn stateful(&self, plan: &Plan, host: &yiac_host::Host) -> BTreeSet<String> {
        let destroyed = plan.changes.iter().filter(|change| change.destroys());
        // A resource that is moved and then replaced still held the data.
        let places: Vec<_> = destroyed
            .flat_map(|it| {
                [&it.address]
                    .into_iter()
                    .chain(&it.moved_from)
                    .map(move |place| (it, yiac_stack::split_stack(place).1))
            })
            .collect();
        let kinds: BTreeSet<_> = places
            .iter()
            .filter_map(|(_, place)| yiac_stack::module_type(place))
            .collect();
        let catalog = self.catalog(host, &|name| kinds.contains(name));
        places
            .iter()
            .filter(|(_, place)| catalog.is_stateful(place))
            .map(|(it, _)| it.address.to_string())
            .collect()
    }
}

//! Holds each stack to the platform's rules: the accounts that it may use, and the floors.

use serde_json::{Value, json};
use yiac_config::{
    Account, Cloud, Diagnostic, Freeze, PlatformRules, Resolved, Span, accounts_in_arguments,
};
use yiac_types::StackId;

use super::{Stack, StackGraph};

/// A setting that is below one of the platform's floors, or that names an account which the repository may not use.
#[derive(Debug, Clone)]
pub struct Breach {
    /// The stacks that have the setting, in order of ID. There are none if the consumer has no stack.
    pub stacks: Vec<StackId>,
    /// It points at the consumer's line, and its message names the rule's.
    pub error: Diagnostic,
}

/// An account's ID, and the setting that leads there.
type Route = (String, Span);

fn declared(resolved: &Resolved, account: &Account) -> Vec<Route> {
    let span = resolved.span(&[account.cloud().keys().0, &account.name]);
    let ids = account.entered().into_iter();
    ids.map(|id| (id.to_owned(), span.clone())).collect()
}

fn in_arguments(cloud: Option<Cloud>, arguments: &Value, span: &Span) -> Vec<Route> {
    let ids = cloud.into_iter();
    let ids = ids.flat_map(|cloud| accounts_in_arguments(cloud, "", arguments));
    ids.map(|id| (id, span.clone())).collect()
}

impl Stack {
    pub(super) fn hold_to(&mut self, rules: &PlatformRules) {
        let routes = (self.resolved.as_ref())
            .filter(|_| !rules.accounts.is_empty())
            .map(|it| (self.routes_of_providers(it), self.routes_of_state(it)));
        let (of_providers, of_state) = routes.unwrap_or_default();
        let Some(resolved) = &mut self.resolved else {
            return;
        };
        // Many environments may keep their states in one account, which does not make them production.
        resolved.production |=
            (of_providers.iter()).any(|(id, _)| rules.accounts.is_production(id));
        for (id, span) in of_providers.iter().chain(&of_state) {
            let help =
                "use an account that is listed there, or ask the platform team to add this one";
            let refusal = rules.accounts.refusal(id);
            (resolved.breaches).extend(refusal.map(|why| Diagnostic::new(span, why, help)));
        }
        rules.raise(resolved);
    }

    fn routes_of_providers(&self, resolved: &Resolved) -> Vec<Route> {
        let accounts = self.accounts().flat_map(|it| declared(resolved, it));
        let mut routes: Vec<_> = accounts.collect();
        for provider in self.providers.used() {
            let arguments = provider.arguments(None).into_iter();
            let arguments: Value = arguments.map(|(name, it)| (name, it.to_json())).collect();
            if let Some(span) = &provider.span {
                routes.extend(in_arguments(Cloud::of(provider.kind()), &arguments, span));
            }
        }
        if let Some(code) = self.source.existing() {
            let variables = json!(code.declared.env);
            let of_cloud = |cloud| in_arguments(Some(cloud), &variables, &code.span);
            routes.extend(Cloud::ALL.into_iter().flat_map(of_cloud));
        }
        routes
    }

    fn routes_of_state(&self, resolved: &Resolved) -> Vec<Route> {
        let backend = &resolved.backend;
        let cloud = Cloud::of(backend.kind.as_str());
        let Some(code) = self.source.existing() else {
            let (arguments, span) = (backend.arguments("".as_ref()), resolved.span(&["backend"]));
            let through_account = backend.account.iter().flat_map(|it| declared(resolved, it));
            let mut routes: Vec<_> = through_account.collect();
            // The account's own ID is among the arguments too, and one error is enough.
            let is_other = |(id, _): &Route| backend.account.as_ref().is_none_or(|it| it.id != *id);
            routes.extend(
                in_arguments(cloud, &arguments, &span)
                    .into_iter()
                    .filter(is_other),
            );
            return routes;
        };
        in_arguments(cloud, &json!(code.declared.backend_config), &code.span)
    }
}

impl StackGraph {
    pub fn rules(&self) -> &PlatformRules {
        self.inherited.rules()
    }

    /// Everything in the consumer's settings that breaks one of the platform's rules, once each and in file order.
    ///
    /// A stack whose settings do not load cannot be judged, and is left out.
    pub fn breaches(&self) -> Vec<Breach> {
        let mut all = Vec::new();
        for stack in &self.stacks {
            let errors = stack.resolved.iter().flat_map(|it| &it.breaches);
            all.extend(errors.map(|error| (error.clone(), Some(stack.id.clone()))));
        }
        all.extend(
            self.breaches_without_stacks()
                .into_iter()
                .map(|it| (it, None)),
        );
        let identity = |it: &Diagnostic| {
            (
                it.span.path().to_owned(),
                it.span.line(),
                it.message.clone(),
            )
        };
        all.sort_by_cached_key(|(error, _)| identity(error));
        let groups = all.chunk_by(|(a, _), (b, _)| identity(a) == identity(b));
        let breach = |group: &[(Diagnostic, Option<StackId>)]| {
            let mut stacks: Vec<_> = group.iter().filter_map(|(_, id)| id.clone()).collect();
            stacks.dedup();
            let error = group[0].0.clone();
            Breach { stacks, error }
        };
        groups.map(breach).collect()
    }

    /// With no stack, `config.yaml` still judges the plans that `yiac check` is given.
    pub(crate) fn breaches_without_stacks(&self) -> Vec<Diagnostic> {
        let repo_wide = self.stacks.is_empty().then(|| self.inherited.resolve(""));
        repo_wide.flatten().map_or(Vec::new(), |it| it.breaches)
    }

    /// The freezes that this commit puts on a stack, or else on any new stack of its environment. `None` if those
    /// settings do not load.
    pub fn freezes(&self, id: &str, environment: &str) -> Option<Vec<Freeze>> {
        let of = |resolved: &Resolved| resolved.settings.freezes.clone();
        match self.find(id) {
            Some(at) => self.stacks[at].resolved.as_ref().map(of),
            None => self.inherited.resolve(environment).as_ref().map(of),
        }
    }
}

//! One provider's arguments, for each account that it serves.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use yiac_config::{Account, Accounts, Cloud, Data, Diagnostic, PackedMap, Pin, Span};

use crate::address::identifier;
use crate::entry::lower::Uses;

/// A provider that a stack could use. Its errors count only if the stack does.
pub struct Configured {
    pub pin: Pin,
    pub(super) written: PackedMap,
    pub span: Option<Span>,
    pub uses: Arc<Uses>,
    pub(super) errors: Vec<Diagnostic>,
    /// The aliases that entries use. `None` is the default configuration.
    pub aliases: BTreeSet<Option<String>>,
}

impl Configured {
    pub fn kind(&self) -> &str {
        self.pin.source.rsplit('/').next().unwrap_or_default()
    }

    /// The account behind an alias. State may name one that is now the default.
    pub fn account<'a>(&self, accounts: &'a Accounts, alias: Option<&str>) -> Option<&'a Account> {
        let is_it = |account: &&Account| {
            alias.map_or(account.is_default, |alias| {
                alias == identifier(&account.name)
            })
        };
        accounts.of(Cloud::of(self.kind())?).find(is_it)
    }

    pub fn arguments(&self, account: Option<&Account>) -> BTreeMap<String, Data> {
        let mut arguments = self.written.unpack();
        let Some(account) = account else {
            return arguments;
        };
        for (name, value) in account.arguments(self.kind()) {
            if !account.is_default || !arguments.contains_key(name) {
                arguments.insert(name.into(), Data::Text(value.into()));
            }
        }
        if self.kind() == "aws"
            && arguments.get("skip_requesting_account_id") != Some(&Data::Bool(true))
        {
            arguments.insert(
                "allowed_account_ids".into(),
                Data::List(vec![Data::Text(account.id.clone())]),
            );
        }
        arguments
    }

    /// An argument that would send the provider somewhere else than the account says.
    pub(super) fn contradiction(&self, accounts: &Accounts) -> Option<Diagnostic> {
        let account = self.account(accounts, None)?;
        let written = self.written.unpack();
        let differs = |(name, value): &(&str, &str)| {
            *name != "region"
                && written
                    .get(*name)
                    .is_some_and(|it| *it != Data::Text(value.to_string()))
        };
        let (name, _) = account.arguments(self.kind()).into_iter().find(differs)?;
        let (list, default) = account.cloud().keys();
        let message = format!(
            "this provider's `{name}` differs from that of `{}` in `{list}`",
            account.name
        );
        Some(Diagnostic::new(
            self.span.as_ref()?,
            message,
            format!("remove `{name}`, and choose with `{default}`"),
        ))
    }
}

//! The blocks of a root that reach a cloud, and the account that each signs in to.

use serde_json::{Value, json};
use yiac_config::Account;

use super::Root;

/// A provider, the backend, or a data source that reads another stack's state.
pub struct Login {
    /// The JSON pointer of the block's arguments.
    pointer: String,
    pub account: Account,
}

impl Root {
    pub fn logins(&self) -> Vec<Login> {
        let login = |(pointer, account): (&String, &Account)| Login {
            pointer: pointer.clone(),
            account: account.clone(),
        };
        self.logins.iter().map(login).collect()
    }

    /// The account of each login.
    pub fn accounts(&self) -> impl Iterator<Item = &Account> {
        self.logins.values()
    }

    /// The accounts that its providers sign in to, those that only its state still needs among them.
    pub fn provider_accounts(&self) -> impl Iterator<Item = &Account> {
        let providers = self
            .logins
            .iter()
            .filter(|(pointer, _)| pointer.starts_with("/provider/"));
        providers.map(|(_, account)| account)
    }

    pub fn add_arguments(&mut self, login: &Login, arguments: Vec<(&'static str, Value)>) {
        if let Some(block) = self.json.pointer_mut(&login.pointer) {
            for (name, value) in arguments {
                block[name] = value;
            }
        }
    }

    /// Has the block read its `token` from a variable, so that no file holds it. Gives that variable's name.
    pub fn read_token_from_variable(&mut self, login: &Login) -> String {
        let variable = format!("login_{}", hex::encode(&login.account.name));
        self.json["variable"][&variable] = json!({ "type": "string", "sensitive": true });
        self.add_arguments(
            login,
            vec![("token", format!("${{var.{variable}}}").into())],
        );
        variable
    }
}

//! Prepares a stack that has its own code, and reads such stacks' outputs for others.

use std::path::PathBuf;

use secrecy::ExposeSecret;
use serde_json::Value;
use yiac_config::{Access, Runner};
use yiac_engine::{InPlace, State, Workspace};
use yiac_error::Error;
use yiac_plan::Read;
use yiac_repo::Consumer;
use yiac_stack::ExistingStack;

use crate::{Connected, Session, Target};

impl Session<'_> {
    /// Signs in, initialises the stack's own folder, and reads its state.
    pub async fn enter(
        &self,
        target: &Target<'_>,
        code: &ExistingStack,
        stack: &mut Connected,
    ) -> Result<State, Error> {
        stack.root = target
            .consumer
            .root_of(target.at, self.host, &[], &Default::default())?;
        self.give_secrets(stack)?;
        self.sign_in_root(target.consumer, stack).await?;
        let env = &mut stack.workspace.engine.env;
        env.extend(
            self.host
                .provider_env(&Vec::from_iter(code.providers.iter().map(String::as_str))),
        );
        // Its providers are its own, so the account reaches them only through variables.
        for account in stack.root.logins.values() {
            let names: &[_] = match account.access {
                Access::Aws(_) => &["AWS_REGION"],
                Access::Azure(_) => &["ARM_SUBSCRIPTION_ID", "ARM_TENANT_ID"],
                Access::Gcp(_) => &["GOOGLE_PROJECT", "GOOGLE_REGION"],
                Access::Github(_) => &["GITHUB_OWNER"],
            };
            names
                .iter()
                .zip(account.arguments(""))
                .for_each(|(name, (_, value))| _ = env.entry(name.into()).or_insert(value.into()));
        }
        stack.learn_environment();
        let place = self
            .place(target.consumer, code, &mut stack.workspace)
            .await?;
        stack
            .workspace
            .enter(place)
            .await
            .map_err(|error| self.explain(target, stack, &error))
    }

    async fn place(
        &self,
        consumer: &Consumer,
        code: &ExistingStack,
        workspace: &mut Workspace,
    ) -> Result<InPlace, Error> {
        let (top, declared) = (consumer.on_disk(self.host)?, &code.declared);
        workspace.engine.terragrunt = self.terragrunt(declared.kind).await?;
        Ok(InPlace {
            folder: top.join(&declared.path),
            init_args: declared
                .backend_config
                .iter()
                .map(|(name, value)| format!("-backend-config={name}={value}"))
                .collect(),
            var_files: declared.var_files.clone(),
            neighbours: code
                .dependencies
                .iter()
                .map(|it| top.join(&it.folder))
                .collect(),
        })
    }

    async fn terragrunt(&self, kind: Runner) -> Result<Option<PathBuf>, Error> {
        match kind {
            Runner::Terragrunt => self
                .tool("terragrunt")
                .await
                .map(Some)
                .map_err(|why| Error::failed(why, "")),
            Runner::Terraform => Ok(None),
        }
    }

    /// Another stack's outputs, read with the reader's own identity.
    async fn outputs_of(
        &self,
        target: &Target<'_>,
        stack: &mut Connected,
        upstream: usize,
    ) -> Result<Value, Error> {
        let Some(code) = &target.consumer.graph.stacks[upstream].code else {
            return Ok(Value::Null);
        };
        for account in code.accounts(&target.resolved()?.accounts) {
            self.sign_in(stack, account).await?;
        }
        let mut engine = stack.workspace.engine.clone();
        engine
            .env
            .remove(std::ffi::OsStr::new("TF_PLUGIN_CACHE_DIR"));
        engine
            .env
            .extend(code.declared.secrets.iter().filter_map(|name| {
                Some((name.into(), self.host.secret(name)?.expose_secret().into()))
            }));
        let scratch = yiac_engine::private_temp().map_err(|error| self.explain_alone(&error))?;
        let mut workspace = Workspace::open(engine, scratch.path().to_owned())
            .map_err(|error| self.explain_alone(&error))?;
        let place = self.place(target.consumer, code, &mut workspace).await?;
        let mut state = workspace
            .visit(place)
            .await
            .map_err(|error| self.explain(target, stack, &error))?;
        stack.secrets.learn_state(&state.0);
        Ok(state.0["outputs"].take())
    }

    /// Reads what the stack needs from stacks that have their own code, and notes in `lacks` each that has not applied it.
    pub async fn gather_outputs(
        &self,
        target: &Target<'_>,
        stack: &mut Connected,
    ) -> Result<(), Error> {
        let graph = &target.consumer.graph;
        for (&upstream, wanted) in &graph.stacks[target.at].wanted {
            let (id, outputs) = (
                &graph.stacks[upstream].id,
                self.outputs_of(target, stack, upstream).await?,
            );
            let present = || {
                outputs
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(name, _)| name)
            };
            let is_absent = |path: &String| outputs.pointer(&format!("/{path}")).is_none();
            if present().next().is_none() || wanted.required.iter().any(is_absent) {
                stack.lacks.push(id.clone());
            }
            let read = wanted
                .read
                .iter()
                .chain(present().filter(|_| wanted.read.contains("")));
            let read = read.map(|output| Read {
                stack: id.clone(),
                output: output.clone(),
                field: None,
                borrowed: None,
            });
            stack.upstreams.reads.extend(read);
            let redactor = std::cell::LazyCell::new(|| stack.secrets.redactor());
            for name in wanted
                .read
                .iter()
                .filter(|_| graph.stacks[target.at].code.is_none())
            {
                let variable = yiac_stack::output_variable(id, name);
                let is_secret = outputs[name]["sensitive"] == true
                    || redactor.finds_secret(&outputs[name]["value"]);
                stack.root.json["variable"][&variable]["sensitive"] = is_secret.into();
                stack.workspace.engine.env.insert(
                    format!("TF_VAR_{variable}").into(),
                    outputs[name]["value"].to_string().into(),
                );
            }
        }
        Ok(())
    }
}

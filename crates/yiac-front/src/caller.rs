//! Answers a plan's lookups of the caller with the apply identity, so that the plan shows what the apply will write.
//!
//! The provider is asked first, and its answer is changed only if it names the plan identity. A role that the stack's
//! own code assumes is therefore left alone.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use prost::Message;
use yiac_types::Caller;

use crate::Recording;
use crate::messages::{ReadDataRequest, ReadDataResponse, method};
use crate::object::Object;
use crate::process::Process;

const AWS_SESSION: &str = "aws_iam_session_context";

/// The provider waits two minutes for a role that does not exist, which the bare engine would never have asked for.
const ROLE_PATIENCE: Duration = Duration::from_secs(10);

/// A data source that describes whoever calls it.
#[derive(Clone, Copy)]
pub(crate) enum Lookup {
    AwsCaller,
    /// It describes the ARN that it is given, so it needs no change.
    AwsSession,
    AzureClient,
    GoogleUser,
}

impl Lookup {
    pub fn of(kind: &str) -> Option<Self> {
        match kind {
            "aws_caller_identity" => Some(Self::AwsCaller),
            AWS_SESSION => Some(Self::AwsSession),
            "azurerm_client_config" | "azuread_client_config" => Some(Self::AzureClient),
            "google_client_openid_userinfo" => Some(Self::GoogleUser),
            _ => None,
        }
    }

    /// The attributes of `found` whose values for the apply identity are known, with those values.
    pub async fn for_apply(
        self,
        found: &Object,
        caller: &Caller,
        provider: (&Process, &Recording),
    ) -> Vec<(&'static str, String)> {
        let is = |name, wanted: &str| {
            found
                .text(name)
                .is_some_and(|it| it.eq_ignore_ascii_case(wanted))
        };
        match (self, caller) {
            (Self::AwsCaller, Caller::Aws { plan, apply }) if is("arn", plan) => {
                let user_id = aws_user_id(apply, provider).await;
                let user_id = user_id.map(|it| ("user_id", it));
                user_id
                    .into_iter()
                    .chain([("arn", apply.clone())])
                    .collect()
            }
            (Self::AwsSession, Caller::Aws { apply, .. }) if is("arn", apply) => {
                let as_found = |name| Some((name, found.text(name)?.to_owned()));
                let names = ["issuer_arn", "issuer_id"].into_iter();
                names.filter_map(as_found).collect()
            }
            (
                Self::AzureClient,
                Caller::Azure {
                    plan,
                    apply,
                    apply_object_id,
                },
            ) if is("client_id", plan) => {
                let object_id = apply_object_id.as_ref().map(|it| it.to_lowercase());
                let mut values = vec![("client_id", apply.clone())];
                values.extend(object_id.map(|it| ("object_id", it)));
                values.extend(azure_id(found, &values).map(|it| ("id", it)));
                values
            }
            (Self::GoogleUser, Caller::Google { plan, apply }) if is("email", plan) => {
                let id = is("id", plan).then(|| ("id", apply.clone()));
                id.into_iter().chain([("email", apply.clone())]).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// A session's user ID is its role's unique ID and its own name. Only IAM knows the first, so the provider asks it.
async fn aws_user_id(session: &str, provider: (&Process, &Recording)) -> Option<String> {
    let (process, recording) = provider;
    let mut config = Object::blank(recording.data_attributes(AWS_SESSION)?);
    config.set("arn", session);
    let request = ReadDataRequest {
        kind: AWS_SESSION.to_owned(),
        config: config.encode(),
    };
    let read = method(process.protocol, "ReadDataSource");
    let request = request.encode_to_vec();
    let answer = tokio::time::timeout(ROLE_PATIENCE, process.call(&read, &request));
    let answer = answer.await.ok()?.ok()??;
    let found = Object::decode(&ReadDataResponse::decode(answer).ok()?.state?)?;
    let role_id = found.text("issuer_id").filter(|it| !it.is_empty())?;
    Some(format!("{role_id}:{}", found.text("session_name")?))
}

/// The lookup's `id` repeats its other attributes: in Base64 for azurerm, and plainly for azuread.
fn azure_id(found: &Object, values: &[(&str, String)]) -> Option<String> {
    let replace = |id: &str| {
        let olds = values
            .iter()
            .filter_map(|(name, new)| Some((found.text(name).filter(|it| !it.is_empty())?, new)));
        olds.fold(id.to_owned(), |id, (old, new)| id.replace(old, new))
    };
    let id = found.text("id")?;
    Some(match BASE64_STANDARD.decode(id) {
        Ok(plain) => BASE64_STANDARD.encode(replace(str::from_utf8(&plain).ok()?)),
        Err(_) => replace(id),
    })
}

//! What is attached to a resource, seen from both ends: as the resource itself lists it, and as another declares it.

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::ownership::text;

/// A bucket's attribute for each kind of configuration, and the type that declares that kind.
const BUCKET_SETTINGS: [(&str, &str); 5] = [
    ("cors_rule", "aws_s3_bucket_cors_configuration"),
    ("lifecycle_rule", "aws_s3_bucket_lifecycle_configuration"),
    ("logging", "aws_s3_bucket_logging"),
    (
        "replication_configuration",
        "aws_s3_bucket_replication_configuration",
    ),
    ("website", "aws_s3_bucket_website_configuration"),
];

pub struct Attachment {
    /// The ID of what it is attached to.
    owner: String,
    /// The owner's attribute that lists it.
    pub attribute: String,
    /// What tells it from the others in that list.
    pub item: String,
}

impl Attachment {
    fn new(owner: &str, attribute: &str, item: impl Into<String>) -> Self {
        Self {
            owner: owner.to_owned(),
            attribute: attribute.to_owned(),
            item: item.into(),
        }
    }

    /// The same from both ends. Azure's IDs and IAM's names ignore case.
    pub fn key(&self) -> String {
        let parts = serde_json::json!([self.owner, self.attribute, self.item]);
        hex::encode(&Sha256::digest(parts.to_string().to_lowercase())[..16])
    }
}

fn items<'a>(values: &'a Value, field: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    values[field].as_array().into_iter().flatten()
}

/// The texts in these fields, each of which holds one text or a list.
fn texts<'a>(values: &'a Value, fields: &[&str]) -> Vec<&'a str> {
    let all = fields
        .iter()
        .flat_map(|field| items(values, field).chain([&values[*field]]));
    all.filter_map(Value::as_str)
        .filter(|text| !text.is_empty())
        .collect()
}

/// What a resource lists as attached to it, whoever attached that.
pub fn listed(kind: &str, values: &Value) -> Vec<Attachment> {
    let id = text(values, "id");
    let each = |attribute: &str, fields: &[&str]| -> Vec<_> {
        let names = items(values, attribute).flat_map(|item| texts(item, fields));
        names
            .map(|name| Attachment::new(id, attribute, name))
            .collect()
    };
    match kind {
        "aws_security_group" => {
            let of = |direction| {
                items(values, direction).flat_map(move |rule| rules(id, direction, rule))
            };
            ["ingress", "egress"].into_iter().flat_map(of).collect()
        }
        "aws_iam_role" => {
            let managed = texts(values, &["managed_policy_arns"]).into_iter();
            let managed = managed.map(|arn| Attachment::new(id, "managed_policy_arns", arn));
            managed.chain(each("inline_policy", &["name"])).collect()
        }
        "aws_route_table" => each(
            "route",
            &[
                "cidr_block",
                "ipv6_cidr_block",
                "destination_prefix_list_id",
            ],
        ),
        "aws_s3_bucket" => {
            let set = BUCKET_SETTINGS
                .iter()
                .filter(|(attribute, _)| items(values, attribute).next().is_some());
            set.map(|(attribute, _)| Attachment::new(id, attribute, ""))
                .collect()
        }
        "azurerm_route_table" => each("route", &["name"]),
        "azurerm_virtual_network" => each("subnet", &["name"]),
        _ => Vec::new(),
    }
}

/// What a resource attaches to another.
pub fn declared(kind: &str, values: &Value) -> Vec<Attachment> {
    let pairs = |owners: &[&str], attribute: &str, fields: &[&str]| -> Vec<_> {
        let of = |owner| {
            texts(values, fields)
                .into_iter()
                .map(move |item| Attachment::new(owner, attribute, item))
        };
        texts(values, owners).into_iter().flat_map(of).collect()
    };
    // An Azure child's ID is its parent's, then the collection, then its name.
    let child = |attribute: &str| {
        let parent = text(values, "id")
            .rsplitn(3, '/')
            .nth(2)
            .unwrap_or_default();
        vec![Attachment::new(parent, attribute, text(values, "name"))]
    };
    let group = text(values, "security_group_id");
    match kind {
        "aws_vpc_security_group_ingress_rule" => rules(group, "ingress", values),
        "aws_vpc_security_group_egress_rule" => rules(group, "egress", values),
        "aws_security_group_rule" => rules(group, text(values, "type"), values),
        "aws_iam_role_policy_attachment" | "aws_iam_policy_attachment" => {
            pairs(&["role", "roles"], "managed_policy_arns", &["policy_arn"])
        }
        "aws_iam_role_policy_attachments_exclusive" => {
            pairs(&["role_name"], "managed_policy_arns", &["policy_arns"])
        }
        "aws_iam_role_policy" => pairs(&["role"], "inline_policy", &["name"]),
        "aws_route" => pairs(
            &["route_table_id"],
            "route",
            &[
                "destination_cidr_block",
                "destination_ipv6_cidr_block",
                "destination_prefix_list_id",
            ],
        ),
        "azurerm_route" => child("route"),
        "azurerm_subnet" => child("subnet"),
        _ => {
            let setting = BUCKET_SETTINGS
                .iter()
                .filter(|(_, declarer)| *declarer == kind);
            setting
                .map(|(attribute, _)| Attachment::new(text(values, "bucket"), attribute, ""))
                .collect()
        }
    }
}

/// One attachment for each peer of a security group's rule. The provider writes a rule in three ways.
fn rules(group: &str, direction: &str, rule: &Value) -> Vec<Attachment> {
    let protocol = texts(rule, &["protocol", "ip_protocol"])
        .concat()
        .to_lowercase();
    let [from, to] = ["from_port", "to_port"].map(|field| rule[field].as_i64().unwrap_or(-1));
    let ports = if from == to {
        from.to_string()
    } else {
        format!("{from}-{to}")
    };
    let traffic = match protocol.as_str() {
        "-1" | "all" => "all".to_owned(),
        "tcp" | "6" => format!("tcp {ports}"),
        "udp" | "17" => format!("udp {ports}"),
        "icmp" | "1" => format!("icmp {ports}"),
        "icmpv6" | "58" => format!("icmpv6 {ports}"),
        other => format!("protocol {other}"),
    };
    let ranges = [
        "cidr_blocks",
        "ipv6_cidr_blocks",
        "cidr_ipv4",
        "cidr_ipv6",
        "prefix_list_ids",
        "prefix_list_id",
    ];
    let groups = texts(
        rule,
        &[
            "security_groups",
            "source_security_group_id",
            "referenced_security_group_id",
        ],
    );
    // A group of another account may come with that account's ID in front.
    let groups = groups.into_iter().filter_map(|id| id.rsplit('/').next());
    let peers = texts(rule, &ranges)
        .into_iter()
        .chain(groups)
        .chain((rule["self"] == true).then_some(group));
    let way = if direction == "ingress" { "from" } else { "to" };
    peers
        .map(|peer| Attachment::new(group, direction, format!("{traffic} {way} {peer}")))
        .collect()
}

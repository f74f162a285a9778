//! Long values and large stacks are written otherwise for the engine, and must come out the same.

use serde_json::{Value, json};
use yiac_test::Sandbox;

use crate::{APP, app, attributes};

const ROOT: &str = ".yiac/stacks/lab/dev/app/main.tf.json";

fn apply(repo: &Sandbox) {
    repo.yiac("apply --yes").exits(0);
}

fn outputs(repo: &Sandbox) -> Value {
    let state = repo.read("../state/lab/lab/dev/app/terraform.tfstate");
    serde_json::from_str::<Value>(&state).unwrap()["outputs"].take()
}

#[test]
fn long_values_reach_state_as_short_ones_do_and_stay_out_of_the_root() {
    let line = "${a} $${b} %{ if } \"q\" \\n é\u{1f600}\t[1] {\"a\" = 1}\n";
    let (text, windows) = (line.repeat(500), line.replace('\n', "\r\n").repeat(500));
    let item = r#"{"n": [0.1, -7, 12345678901234567890123], "${k}": [null, true, "1", {}], "t": "<é>\r\n"}"#;
    let list = format!("[{}]", [item; 300].join(", "));
    let id = "!ref resource.terraform_data.short.id";
    let repo = app(&format!(
        "resource.terraform_data:
  short:
    input: {{json: !json {item}, yaml: !yaml [{item}]}}
  long:
    input:
      file: !file text.txt
      windows: !file windows.txt
      inline: {}
      joined: !join [{id}, !file text.txt, '!']
      json: !json {list}
      yaml: !yaml {list}
      mixed: !json {{id: {id}, list: {list}, text: !file windows.txt}}
",
        json!(text)
    ));
    repo.write(&format!("environments/{APP}/text.txt"), &text);
    apply(repo.write(&format!("environments/{APP}/windows.txt"), &windows));
    assert!(repo.read(ROOT).len() < 4000, "{}", repo.read(ROOT));

    let [long, short] = &["long", "short"].map(|name| attributes(&repo, APP, name));
    let input = |of: &Value, name: &str| of["input"]["value"][name].as_str().unwrap().to_owned();
    let id = short["id"].as_str().unwrap();
    let items = format!("[{}]", vec![input(short, "json"); 300].join(","));
    assert_eq!(input(long, "file"), text);
    assert_eq!(input(long, "inline"), text);
    assert_eq!(input(long, "windows"), windows);
    assert_eq!(input(long, "joined"), format!("{id}{text}!"));
    assert_eq!(input(long, "json"), items);
    assert_eq!(input(long, "yaml"), input(short, "yaml").repeat(300));
    let quoted = json!(windows);
    let mixed = format!("{{\"id\":\"{id}\",\"list\":{items},\"text\":{quoted}}}");
    assert_eq!(input(long, "mixed"), mixed);

    // People still see the value where they wrote it.
    let rendered = repo.yiac(&format!("render {APP}")).exits(0);
    rendered.never_says("yiac-values");
}

#[test]
fn a_large_stack_exports_what_a_small_one_does() {
    let module = r#"
variable "value" { type = string }
resource "terraform_data" "this" { input = "kept" }
output "made" { value = { list = tolist([terraform_data.this.output]), none = null } }
output "copy" { value = var.value }
output "hidden" {
  value     = "hidden"
  sensitive = true
}"#;
    let entries = "thing:\n  plain: {value: open}\n  tainted: {value: !secret TOKEN}\n";
    let mut repo = app(entries);
    repo.set("TOKEN", "a-long-secret");
    apply(repo.write("modules/thing/main.tf", module));
    let small = outputs(&repo);
    assert_eq!(small["thing__plain"]["value"]["copy"], "open");
    assert_eq!(small["thing__tainted"]["value"]["copy"], Value::Null);

    let more = (0..200).map(|n| format!("  r{n}: {{}}\n"));
    let more = String::from_iter(more);
    apply(repo.stack(APP, &format!("{entries}resource.terraform_data:\n{more}")));
    assert_eq!(repo.read(ROOT).matches("module.thing__plain").count(), 1);
    assert_eq!(outputs(&repo), small);
}

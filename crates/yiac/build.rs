//! Rebuilds the binary when a file that it embeds changes.

fn main() {
    for dir in ["blueprints", "config", "modules", "policies", "workflows"] {
        println!("cargo::rerun-if-changed=../../{dir}");
    }
}

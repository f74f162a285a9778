# METADATA
# title: Results
# description: |
#   A policy collects findings: whatever breaks its rule, or would if the unknown values were the worst. Those that rest
#   on an unknown value become warnings, and the rest denials.
#
#   Bind a finding that may be undefined in a rule's body. In the head, regorus fails or drops the other results.
package lib.result

import data.lib.plan

# METADATA
# description: A finding about the argument at `path`, which rests on the values in `evidence`.
finding(resource, path, evidence, msg) := unchecked(resource, path, why) if {
	some value in evidence
	plan.is_unknown(value)
	why := "the verdict rests on a value that is not known until apply"
} else := {"address": resource.address, "attribute": path[0], "msg": msg}

# METADATA
# description: A finding that the argument at `path` cannot be judged.
unchecked(resource, path, why) := {
	"address": resource.address,
	"attribute": path[0],
	"unchecked": sprintf("`%s` was not checked, as %s.", [concat(".", path), why]),
}

# METADATA
# description: A finding that a protection is deleted. It only warns if everything is, so that a stack can be destroyed.
removal(resource, path, evidence, loss) := {"address": resource.address, "attribute": path[0], "unchecked": msg} if {
	{item.change.actions | some item in input.resource_changes; item.mode == "managed"} == {["delete"]}
	msg := sprintf("Destroying the stack %s.", [loss])
} else := finding(resource, path, evidence, msg) if {
	msg := sprintf("Deleting it %s. Restore the entry, or use `moved_from` or `forget`.", [loss])
}

# METADATA
# description: The findings that are certain.
denials(findings) := {it | some it in findings; it.msg}

# METADATA
# description: The other findings, each followed by what a reviewer should confirm instead.
warnings(findings, advice) := {warning |
	some it in findings
	warning := {"address": it.address, "attribute": it.attribute, "msg": concat(" ", [it.unchecked, advice])}
}

# METADATA
# description: Names for a message, sorted and in backticks.
quoted(names) := concat(", ", sort({concat("", ["`", name, "`"]) | some name in names}))

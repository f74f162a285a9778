description: A person's place in the organisation. Adding one sends an invitation, and removing one takes away all their access.
category: identity

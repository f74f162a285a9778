# The next step for common failures. The first entry with a phrase in the error wins, whatever the case.
# `transient` failures are tried again during init and plan, never during apply.
- phrases: [Error acquiring the state lock]
  help: If another run is applying, wait for it. If that run is dead, release the lock with `yiac unlock STACK`.
- phrases: [Moved resource instances excluded by targeting]
  help: This stack renames an entry. Add an `--entry` for its old name and one for its new name, or plan the whole stack.
- phrases: [Saved plan is stale]
  help: Another run changed the state after this plan. Plan again.
- phrases: [does not match the checksum, "match any of the checksums"]
  help: The download is not what was published or locked. Check the mirror, and add this platform to the lock file if it lacks it.
- phrases: [could not read Username, Permission denied (publickey), Host key verification failed]
  help: Git may not read this module. In the pipeline, give `module-tokens` a token for its host.
- phrases: [AssumeRoleWithWebIdentity]
  help: Check that the role exists, and that its trust policy admits this repository and, for an apply, its GitHub environment and the platform's ref. `yiac doctor` checks the last.
- phrases: ["perform: sts:AssumeRole on"]
  help: With `via`, the hub's role needs `sts:AssumeRole` on this account's role, and that role must trust it. Plan role goes to plan role, and apply role to apply role.
- phrases: ["perform: secretsmanager:GetSecretValue"]
  help: Refreshing a secret's version reads its value, which ReadOnlyAccess does not allow. Grant `secretsmanager:GetSecretValue` on that secret; the bootstrap stack has the lines for the plan role.
- phrases: ["perform: kms:Decrypt", Access to KMS is not allowed]
  help: This is under a KMS key of your own, which ReadOnlyAccess cannot use. Grant `kms:Decrypt` on that key, and check the key's policy; the bootstrap stack has the lines for the plan role.
- phrases: [secrets/getSecret/action, does not have secrets get permission]
  help: Refreshing a vault's secret reads its value, which Reader and Owner do not allow. Grant Key Vault Secrets User on that vault, or `Get` in its access policy; the bootstrap stack has the line for the plan identity.
- phrases: [authorizationRules/listKeys/action]
  help: Refreshing this rule reads its keys, which Reader does not allow. Add `Microsoft.ServiceBus/namespaces/*/listKeys/action`, or the same for its service, to the `refresh` role in the bootstrap stack.
- phrases: [databaseAccounts/listKeys/action, databaseAccounts/readonlykeys/action, databaseAccounts/listConnectionStrings/action]
  help: Refreshing a Cosmos DB account reads its keys, even while they are off, which Reader does not allow. The `refresh` role in the bootstrap stack has the three lines for it.
- phrases: [multiple zones with overlapping namespaces]
  help: A network takes one private DNS zone of each name. Give the zone an entry of its own, and name it in the `private_dns_zone_names` of each service's `private_endpoint`.
- phrases: [secretmanager.versions.access]
  help: Refreshing a secret's version reads its value. Grant `roles/secretmanager.secretAccessor` on that secret; the bootstrap stack has the line for the plan account.
- phrases: [MissingSubscriptionRegistration]
  help: The subscription has not registered that service. As an Owner, run `az provider register --namespace NAME`.
- phrases: ["EncryptionAtHost' feature is not enabled", SubscriptionNotEnabledEncryptionAtHost, does not enable EncryptionAtHost]
  help: The subscription does not allow encryption at the host yet. As an Owner, run `az feature register --namespace Microsoft.Compute --name EncryptionAtHost`.
- phrases: ["`skip_provider_registration` cannot be set at the same time"]
  help: Give the azurerm provider only one of `skip_provider_registration` and `resource_provider_registrations`, counting their ARM_ variables.
- phrases: [No valid credential sources found, ExpiredToken, InvalidClientTokenId, SSO session has expired]
  help: Sign in with the AWS CLI or fill in .env. In CI, give the account a `plan_role` and an `apply_role`.
- phrases: [account ID not allowed]
  help: These credentials belong to another account than `default_aws_account` names. Switch credentials, or correct the account's `id`.
- phrases: [AADSTS70021, AADSTS700213, No matching federated identity record]
  help: Give this client a federated credential for the subject that the error names.
- phrases: [AADSTS7000215, AADSTS7000222]
  help: The client secret is wrong or has expired. An apply job needs the apply identity's, as ARM_CLIENT_SECRET in its GitHub environment.
- phrases: [AuthorizationPermissionMismatch]
  help: Give this identity a Storage Blob Data role on the container. Owner and Contributor do not cover blobs.
- phrases: [iam.serviceAccounts.getAccessToken, rejected by the attribute condition]
  help: Check the provider's attribute condition, which for an apply also names the platform's refs, and that this job's subject has `roles/iam.workloadIdentityUser` on the service account.
- phrases: [NoSuchBucket, S3 bucket does not exist]
  help: Check the bucket's name and region, and create it if it is new.
- phrases: [BucketAlreadyExists]
  help: Bucket names are shared by all AWS accounts. Choose another.
- phrases: [AlreadyExists, AlreadyOwnedByYou, already exists, InvalidGroup.Duplicate]
  help: To manage the one that exists, give its entry an `import_id`. Otherwise choose another name.
- phrases: [BucketNotEmpty]
  help: "Empty the bucket, or apply `force_destroy: true` before removing it."
- phrases: [DependencyViolation]
  help: Something outside this stack still uses it. Remove that first.
- phrases: [AccessDenied, UnauthorizedOperation, is not authorized to perform]
  help: Grant the action that the error names. The plan role needs only to read.
- phrases: [Instance cannot be destroyed, Resource instance cannot be destroyed]
  help: Its `lifecycle` has `prevent_destroy`. Remove that in a change of its own first.
- phrases: [Output refers to sensitive values]
  help: Mark that output `sensitive = true` in the module.
- phrases: [Inconsistent dependency lock file, Missing required provider, Required plugins are not installed]
  help: A module that this one calls needs another provider. Name it in this module's `required_providers`.
- phrases: [Inappropriate value for attribute]
  help: For a list of objects, the provider wants every attribute of each. Give the ones that you do not need as `null`.
- phrases: [Unsupported Terraform Core version, Unsupported OpenTofu Core version, named "use_lockfile"]
  help: Check `engine.version` against the code's `required_version`; an existing stack may have its own `engine`. The catalog's modules need 1.9, and a YAML stack's s3 backend 1.10.
- phrases: [no space left on device]
  help: Free some disk space. The provider store is under $YIAC_CACHE_DIR, by default ~/.cache/yiac.
- phrases: [Plugin did not respond, "signal: 9"]
  help: The process was killed, usually for lack of memory. Lower `--jobs`, or use a larger runner.
- phrases: [Throttling, RequestLimitExceeded, Too Many Requests, SlowDown]
  help: The service is limiting requests. Lower `--jobs` or `max-parallel`, and run again.
  transient: true
- phrases: [connection reset by peer, TLS handshake timeout, i/o timeout, unexpected EOF, Bad Gateway, Service Unavailable, Gateway Timeout]
  help: The network or the service failed more than once. Run again later.
  transient: true
- phrases: [Failed to query available provider packages, Failed to install provider]
  help: Check the provider's `source` and `version`. On a closed network, name a mirror in the engine's CLI configuration.
- phrases: [cannot install]
  help: Put that version on PATH, or set YIAC_ENGINE_MIRROR to a mirror of its releases.

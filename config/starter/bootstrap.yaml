description: Storage for state, and the identities that plan and apply in one account.
inputs:
  storage: {type: string, description: The name of the storage for state.}

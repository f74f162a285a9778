    secrets:
      # Reads the platform's repository, if that is private. For a public one, leave the secret unset.
      platform-token: ${{ secrets.PLATFORM_TOKEN }}

# mnemogate apply examples/mnemogate.yaml --dry-run
workspaces:
  acme:
    solo: false
    policy:
      approvals_medium: 2
      drift_threshold: 0.25
      forbidden_patterns: ["wire transfer"]
    members:
      ann:
        roles: [admin]
        tokens:
          deploy: {env: ANN_TOKEN}
      bo:
        roles: [reviewer, compliance]
    agents:
      support:
        allowed_kinds: [episode, fact, rulebook]
        keys:
          production: {env: SUPPORT_KEY, days: 90}
    endpoints:
      judge:
        provider: openai
        model: gpt-5-mini
        key: {env: OPENAI_API_KEY}

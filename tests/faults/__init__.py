"""Clients work while their servers are made to fail.

Every write has an Idempotency-Key and a made-up marker word, and a journal notes each call as
acknowledged, refused or unknown. Once the system is at rest, its tables are read with plain SQL and
held against that journal. FAULTS sets how many there are in each mode, and FAULTS_SEED their order.
It needs Linux. The full disk is a tmpfs or, for a user who may not mount one, RLIMIT_FSIZE.
"""

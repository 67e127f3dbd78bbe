from audit.log import EventType

ENDPOINT_SET = EventType("endpoint.set", "set an endpoint of")
ENDPOINT_REMOVED = EventType("endpoint.removed", "removed an endpoint of")
ENDPOINT_TRIED = EventType("endpoint.tried", "tried an endpoint of")
CASE_SAVED = EventType("case.saved", "saved a test case of")
CASE_REMOVED = EventType("case.removed", "removed a test case of")
CASES_IMPORTED = EventType("case.imported", "imported test cases for")
CASES_EXPORTED = EventType("case.exported", "exported the test cases of")
CASES_CLEARED = EventType("case.cleared", "removed all test cases of")
CHECK_KEY_ISSUED = EventType("check_key.issued", "issued")
CHECK_KEY_REVOKED = EventType("check_key.revoked", "revoked")
JUDGE_MEASURED = EventType("judge.measured", "began a test of the judge of")

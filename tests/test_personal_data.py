from audit import registry


def test_every_stored_field_declares_whether_it_holds_personal_data():
    assert registry.undeclared() == []

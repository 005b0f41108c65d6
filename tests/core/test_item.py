from hardwon.core.item import Item


def test_an_item_takes_its_values_in_the_order_of_its_columns():
    item = Item(Item.__slots__)
    assert [getattr(item, name) for name in Item.__slots__] == list(Item.__slots__)

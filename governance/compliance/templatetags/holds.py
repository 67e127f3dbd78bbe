from django import template

from governance.compliance.holds import selectors

register = template.Library()
register.filter(selectors.erasures_held_back)

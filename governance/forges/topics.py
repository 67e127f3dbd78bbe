from governance.notifications.topics import Audience, Topic

REFUSED = Topic("forge.refused", "The code host has refused its token", audience=Audience.ADMINS)

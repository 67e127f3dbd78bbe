from governance.notifications.topics import Audience, Topic

REFUSED = Topic("forge.refused", "A forge has refused its token", audience=Audience.ADMINS)

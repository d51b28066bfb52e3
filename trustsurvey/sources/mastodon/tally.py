"""Turning an account's posts, favourites and replies into the six counts."""

from collections import Counter

from pydantic import BaseModel, Field

from trustsurvey.sources.mastodon.api import Profile, Status
from trustsurvey.sources.record import Account, Count, FriendRecord
from trustsurvey.trust.weights import USUAL_KINDS

SOURCE = "mastodon"


class Reply(BaseModel):
    author: str
    month: str
    in_server_total: bool


class Post(BaseModel):
    """What is known of one of the participant's posts. People are given by address."""

    subject: str  # "photo" if it has an image, else "post"
    month: str
    tagged: set[str]
    favourites_total: int
    replies_total: int
    likers: set[str]
    replies: dict[str, Reply] = Field(default_factory=dict)

    @property
    def lacks_likers(self) -> bool:
        return len(self.likers) != self.favourites_total

    @property
    def lacks_replies(self) -> bool:
        return sum(reply.in_server_total for reply in self.replies.values()) < self.replies_total


class Tally(BaseModel):
    server: str
    owner: Profile
    friends: dict[str, Profile] = Field(default_factory=dict)  # by id
    posts: dict[str, Post] = Field(default_factory=dict)
    # Her replies come before the posts of her own that they answer. By parent, then by id.
    own_replies: dict[str, dict[str, Reply]] = Field(default_factory=dict)

    def add_post(self, status: Status) -> None:
        if status.reblog or status.is_private_message or status.id in self.posts:
            return
        has_image = any(attachment.type == "image" for attachment in status.media_attachments)
        self.posts[status.id] = Post(
            subject="photo" if has_image else "post",
            month=status.month,
            tagged=self._tagged(status),
            favourites_total=status.favourites_count,
            replies_total=status.replies_count,
            likers={self.owner.address(self.server)} if status.favourited else set(),
            replies=self.own_replies.pop(status.id, {}),
        )
        if status.in_reply_to_id in self.posts:
            self.add_reply(status)
        elif status.in_reply_to_id and status.in_reply_to_account_id == self.owner.id:
            self.own_replies.setdefault(status.in_reply_to_id, {})[status.id] = self._reply(status)

    def add_like(self, post_id: str, liker: Profile) -> None:
        if post_id in self.posts:
            self.posts[post_id].likers.add(liker.address(self.server))

    def add_reply(self, status: Status) -> None:
        """A reply counts only for the post that it answers directly."""
        if status.in_reply_to_id in self.posts and not status.is_private_message:
            self.posts[status.in_reply_to_id].replies[status.id] = self._reply(status)

    def record(self) -> FriendRecord:
        own_address = self.owner.address(self.server)
        friends = {friend.address(self.server): friend for friend in self.friends.values()}
        friends.pop(own_address, None)
        positions = {address: position for position, address in enumerate(friends)}
        events: Counter[tuple[str, str, str]] = Counter()
        for post in self.posts.values():
            # Favourites have no times of their own, and mostly follow their post closely.
            events.update((liker, f"{post.subject}_likes", post.month) for liker in post.likers)
            events.update((person, f"{post.subject}_tags", post.month) for person in post.tagged)
            events.update(
                (reply.author, f"{post.subject}_comments", reply.month)
                for reply in post.replies.values()
            )
        return FriendRecord(
            source=SOURCE,
            owner=self._account(self.owner)._replace(address=self.verified_address()),
            friends=[self._account(friend) for friend in friends.values()],
            available=[(kind, "in") for kind in USUAL_KINDS],
            counts=[
                Count(positions[person], kind, "in", month, amount)
                for (person, kind, month), amount in events.items()
                if person in positions
            ],
            unmatched=sum(
                amount
                for (person, _, _), amount in events.items()
                if person not in positions and person != own_address
            ),
        )

    def verified_address(self) -> str:
        """Her address, unless it lies on another host: a server speaks only for its own people."""
        claimed = self.owner.address(self.server)
        return claimed if claimed.startswith(f"{self.server}/") else self.identity()

    def identity(self) -> str:
        return f"{self.server}#{self.owner.id}"

    def _account(self, profile: Profile) -> Account:
        return Account(profile.address(self.server), profile.name, profile.handle(self.server))

    def _reply(self, status: Status) -> Reply:
        return Reply(
            author=status.account.address(self.server),
            month=status.month,
            # replies_count leaves out replies for followers only.
            in_server_total=status.visibility in ("public", "unlisted"),
        )

    def _tagged(self, status: Status) -> set[str]:
        """Mentions, without the one of the parent's author that every reply gets unasked."""
        parent_id = status.in_reply_to_account_id or ""
        # snac gives every mention the id 0, so the parent's author is also matched by address.
        parent = self.friends.get(parent_id)
        return {
            mention.address(self.server) for mention in status.mentions if mention.id != parent_id
        } - ({parent.address(self.server)} if parent else set())

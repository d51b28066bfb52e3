"""Invented exports, written as Meta writes them. Words that must not travel contain SECRET."""

import io
import json
import zipfile
from collections import Counter

T = 1_700_000_000  # in November 2023
ME = "Pat Elm"
NAMES = ["Ann Oak", "Zoë Weiß", "王小明", "Sam Fir", "Sam Fir", "Silent Sue"]


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in members.items():
            if not isinstance(content, str | bytes):
                garbled = json.dumps(content, ensure_ascii=False).encode().decode("latin-1")
                content = "".join(c if c.isascii() else f"\\u{ord(c):04x}" for c in garbled)
            archive.writestr(path, content)
    return packed.getvalue()


def counts_of(record):
    found = Counter()
    for friend, kind, direction, _, amount in record.counts:
        found[record.friends[friend].name, kind + ("" if direction == "out" else " in")] += amount
    return dict(found)


def friend_list(names):
    return [{"name": name, "timestamp": T - 86_400 * n} for n, name in enumerate(names)]


def reaction(title, time=T):
    return {"timestamp": time, "title": title, "data": [{"reaction": {"actor": ME}}]}


def comment(title, time=T):
    said = {"timestamp": time, "comment": "SECRET words 🙂", "author": ME}
    return {"timestamp": time, "title": title, "data": [{"comment": said}]}


def with_labels(time, *values, **labels):
    flat = [{"label": label, "value": value} for label, value in labels.items()]
    return {"timestamp": time, "media": [], "fbid": "SECRET", "label_values": [*flat, *values]}


def block(title, **labels):
    return {
        "title": title,
        "dict": [{"title": "", "dict": with_labels(0, **labels)["label_values"]}],
    }


def post(tags=(), file=None, text="SECRET"):
    media = [{"data": [{"media": {"uri": f"SECRET/{file}"}}]}] if file else []
    return {"timestamp": T, "data": [{"post": text}], "tags": list(tags), "attachments": media}


REACTIONS = [
    reaction(f"{ME} liked Ann Oak's post.", T + 1),
    reaction(f"{ME} reacted to Ann Oak's photo.", T + 2),
    reaction(f"{ME} likes 王小明's video in Ann Oak Fans.", T + 3),
    reaction(f"{ME} liked Sam Fir's post.", T + 4),
    reaction(f"{ME} liked Mary Ann Oak's post.", T + 5),
    reaction(f"{ME} liked a post.", T + 6),
]
COMMENTS = [
    comment(f"{ME} commented on Zoë Weiß\u2019s photo."),
    comment(f"{ME} replied to Zoë Weiß's comment."),
    comment(f"{ME} commented on her own post."),
]
POSTS = [
    post([{"name": "Ann Oak"}, {"name": "SECRET Stranger"}], "1.jpg"),
    post(["Zoë Weiß"], "1.mp4", "SECRET with @[12:2048:Ann Oak]"),
    {"timestamp": T, "data": [{"update_timestamp": T}]},
]
FACEBOOK_COUNTS = {
    ("Ann Oak", "post_likes"): 1,
    ("Ann Oak", "photo_likes"): 1,
    ("王小明", "post_likes"): 1,
    ("Zoë Weiß", "photo_comments"): 1,
    ("Zoë Weiß", "post_comments"): 1,
    ("Ann Oak", "photo_tags"): 1,
    ("Ann Oak", "post_tags"): 1,
    ("Zoë Weiß", "post_tags"): 1,
}


def facebook_members(year=2025, root="your_facebook_activity"):
    profile = {"name": {"full_name": ME}, "emails": {"emails": ["SECRET@a.example"]}, "age": 4242}
    private = {
        f"{root}/messages/inbox/ann_1/comments.json": {"messages": [{"content": "SECRET"}]},
        f"{root}/posts/media/1.jpg": b"SECRET",
    }
    if year < 2021:
        return private | {
            "friends/friends.json": {"friends": friend_list(NAMES)},
            "posts/your_posts.json": {"status_updates": POSTS},
            "comments/comments.json": {"comments": COMMENTS},
            "likes_and_reactions/posts_and_comments.json": {"reactions": REACTIONS},
            "profile_information/profile_information.json": {"profile": profile},
        }
    if year < 2024:
        return private | {
            "friends_and_followers/friends.json": {"friends_v2": friend_list(NAMES)},
            "friends_and_followers/removed_friends.json": {"deleted_friends_v2": friend_list("X")},
            "posts/your_posts_1.json": POSTS[1:],
            "posts/your_posts_2.json": POSTS[0],
            "comments_and_reactions/comments.json": {"comments_v2": COMMENTS},
            "comments_and_reactions/posts_and_comments.json": {"reactions_v2": REACTIONS},
            "profile_information/profile_information.json": {"profile_v2": profile},
        }
    url = "https://www.facebook.com/SECRET"
    return private | {
        "connections/friends/your_friends.json": {"friends_v2": friend_list(NAMES)},
        f"{root}/posts/your_posts__check_ins__photos_and_videos_1.json": POSTS,
        f"{root}/comments_and_reactions/comments.json": {"comments_v2": COMMENTS},
        f"{root}/comments_and_reactions/likes_and_reactions_1.json": REACTIONS[:1],
        f"{root}/comments_and_reactions/likes_and_reactions_2.json": REACTIONS[2:],
        f"{root}/comments_and_reactions/likes_and_reactions.json": [
            with_labels(T + 1, Reaction="Like", URL=f"{url}/posts/1", Name="Ann Oak"),
            with_labels(T + 2, block("Owner", Name="Ann Oak"), URL=f"{url}/photo.php?fbid=1"),
            with_labels(T + 3, block("Group", Name="Ann Oak"), URL=url),
            with_labels(T + 5, Name="Mary Ann Oak"),
        ],
        f"{root}/posts/album/0.json": {"name": "SECRET", "photos": [{"title": "SECRET"}]},
        "personal_information/profile_information/profile_information.json": {
            "profile_v2": profile
        },
    }


def account(name, newer=False):
    entry = {"href": f"https://www.instagram.com/{'_u/' * newer}{name}", "timestamp": T}
    return {"title": name * newer, "string_list_data": [entry | ({} if newer else {"value": name})]}


INSTAGRAM_COUNTS = {
    ("ann", "photo_likes"): 2,
    ("bo.b", "photo_likes"): 1,
    ("ann", "photo_comments"): 1,
    ("cy_", "photo_comments"): 1,
    ("bo.b", "photo_tags"): 1,
}


def instagram_members(newer=True, labels=("Comment", "Media Owner", "Time", "Username")):
    said, owner, time, username = labels
    people, own = ("connections/", "your_instagram_activity/") if newer else ("", "")
    people += "followers_and_following"

    def likes(key, *names):
        if newer:
            nested = [block("Owner", Name="SECRET", **{username: name}) for name in names]
            return [with_labels(T, each, Caption="SECRET") for each in nested]
        liked = [{"href": "SECRET", "value": "👍", "timestamp": T}]
        return {key: [{"title": name, "string_list_data": liked} for name in names]}

    def wrote(name):
        values = {said: {"value": "SECRET"}, owner: {"value": name}, time: {"timestamp": T}}
        return {"string_map_data": values}

    profile = {username: {"value": "pat"}, "Email": {"value": "SECRET"}}
    caption = {"uri": "SECRET", "creation_timestamp": T, "title": "SECRET me@ann and @Bo.b."}
    return {
        f"{people}/following.json": {
            "relationships_following": [account("ann", newer), account("bo.b", newer)]
        },
        f"{people}/close_friends.json": [with_labels(T, **{username: "cy_"})]
        if newer
        else {"relationships_close_friends": [account("cy_")]},
        f"{people}/followers_1.json": account("ann"),
        f"{own}threads/following.json": [account("SECRET")],
        f"{own}likes/liked_posts.json": likes("likes_media_likes", "ann", "SECRET"),
        f"{own}likes/liked_comments.json": likes("likes_comment_likes", "ann"),
        f"{own}story_interactions/story_likes.json": likes("story_activities_story_likes", "bo.b"),
        f"{own}comments/post_comments_1.json": wrote("ann"),
        f"{own}comments/reels_comments.json": {"comments_reels_comments": [wrote("cy_")]},
        f"{own}{'media' if newer else 'content'}/posts_1.json": [{"media": [caption]}],
        "personal_information/personal_information.json": {
            "profile_user": [{"string_map_data": profile}]
        },
    }


def with_friends(names=NAMES, **members):
    friends = {"your_friends.json": {"friends_v2": friend_list(names)}}
    return zipped(friends | {f"{name}.json": content for name, content in members.items()})


BAD_ARCHIVES = {
    "truncated": (lambda: zipped(facebook_members())[:-200], "not a whole zip file"),
    "no zip": (lambda: b"<html>", "not a whole zip file"),
    "zip bomb": (lambda: with_friends(comments=b" " * 50_000_000), "unpacks to more than"),
    "deep": (lambda: with_friends(comments="[" * 100_000 + "]" * 100_000), "nested too deeply"),
    "damaged": (lambda: with_friends(comments='{"comments": ['), "comments.json in this archive"),
    "html": (lambda: zipped({"friends/your_friends.html": "<html>"}), "set Format to JSON"),
    "a part is missing": (lambda: zipped({"comments.json": COMMENTS}), "Choose all parts"),
}

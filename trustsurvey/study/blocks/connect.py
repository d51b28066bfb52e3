"""The participant brings her friends and counts, and reviews them."""

from typing import Literal

from pydantic import Field

from trustsurvey.study.blocks.base import Block, Name, Standing


class ConnectBlock(Block):
    type: Literal["connect"]
    key: Name = "connect"
    sources: list[Literal["mastodon"]] = Field(default=["mastodon"], min_length=1)
    mutuals_only: bool = False

    def is_done(self, step: str, standing: Standing) -> bool:
        return standing.friend_count is not None

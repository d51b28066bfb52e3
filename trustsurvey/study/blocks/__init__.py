"""The blocks that a study file can list. Each has its pages in `trustsurvey.web.blocks`."""

from trustsurvey.study.blocks.attributes import AttributesBlock
from trustsurvey.study.blocks.balance import BalanceBlock
from trustsurvey.study.blocks.closed import ChoiceBlock, ScaleBlock
from trustsurvey.study.blocks.connect import ConnectBlock
from trustsurvey.study.blocks.directory import DirectoryBlock
from trustsurvey.study.blocks.feed import FeedBlock
from trustsurvey.study.blocks.lists import ListsBlock
from trustsurvey.study.blocks.ranking import RankingBlock
from trustsurvey.study.blocks.scenario import ScenarioBlock
from trustsurvey.study.blocks.text import TextBlock

AnyBlock = (
    ConnectBlock
    | RankingBlock
    | ListsBlock
    | TextBlock
    | ChoiceBlock
    | ScaleBlock
    | DirectoryBlock
    | AttributesBlock
    | ScenarioBlock
    | BalanceBlock
    | FeedBlock
)

"""Chinese, by jieba, OpenCC and pypinyin. Start at language.py."""

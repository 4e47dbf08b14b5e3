std = "luajit"
max_line_length = 100
max_comment_line_length = 160 -- a type annotation cannot be wrapped
files["client/examples/love"] = { std = "+love" }

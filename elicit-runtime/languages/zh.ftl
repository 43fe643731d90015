### Simplified Chinese, model-translated from en.ftl. No native speaker has checked it.

## In a client's form

go-ahead = 是否继续？
yes = 是
no = 否
yes-or-no = 请选择“是”或“否”。
please-correct = 请更正以下内容：{ $problems }。
problem-separator = ；
decimal-mark = .
integer-as-text = 整数。
number-as-text = 数字（小数用小数点）。
progress-waiting = 正在等待回答
progress-working = 正在处理

## What is wrong with an answer

sentence = { $clause }。
answer-missing = 未收到回答
answer-too-large = 回答过长
answer-unreadable = 无法读取回答
required = “{ $field }”为必填项
not-text = “{ $field }”必须是文本
not-integer = “{ $field }”必须是整数
not-number = “{ $field }”必须是数字
not-boolean = “{ $field }”必须为“是”或“否”
not-option = “{ $field }”必须是所列选项之一
not-email = “{ $field }”必须是电子邮件地址，例如 name@example.com
not-uri = “{ $field }”必须是不含空格和非 ASCII 字符的完整网址，例如 https://example.com/page
not-date = “{ $field }”必须是“年-月-日”格式的日期，例如 2027-03-14
not-date-time = “{ $field }”必须是带时区的日期和时间，例如 2027-03-14T18:30:00+08:00
has-spaces = “{ $field }”前后不能有空格
lacks-zone = “{ $field }”需要时区，例如 2027-03-14T18:30:00+08:00 或 2027-03-14T10:30:00Z
too-short = “{ $field }”至少需要 { $count } 个字符
too-long = “{ $field }”最多 { $count } 个字符
too-few = “{ $field }”至少需要选择 { $count } 项
too-many = “{ $field }”最多选择 { $count } 项
too-small = “{ $field }”不能小于 { $limit }
too-large = “{ $field }”不能大于 { $limit }
not-above = “{ $field }”必须大于 { $limit }
not-below = “{ $field }”必须小于 { $limit }
is-zero = “{ $field }”不能为零
inexact = “{ $field }”过大，无法精确表示，请写出全部数字
not-constant = “{ $field }”必须为“{ $value }”
failed-check = { $field }：{ $message }

## What is wrong with something typed into a page

two-numbers = “{ $field }”有两种读法，请选择您要的那一种
two-times = 由于时钟回拨，“{ $field }”在当地会出现两次，请选择您要的那一次
skipped-time = 由于时钟拨快，“{ $field }”在当地不存在
no-zone = “{ $field }”需要时区，请选择与您时间相同的城市
short-year = “{ $field }”的年份需要四位数字，例如 2027
no-scheme = “{ $field }”必须以 https:// 等开头
no-host = “{ $field }”在两个斜杠后需要主机名，例如 https://example.com
inner-spaces = “{ $field }”不能包含空格
lost-lines = “{ $field }”有多行，而输入框只有一行。请重新粘贴到这个更大的输入框中
wrapped-secret = { $field }中间有空格，可能是密钥被折成了两行。请将其作为一行重新粘贴，或勾选下方的复选框

## A request

approval-title = 是否批准此请求？
approval-lead = { $site } 请求您的批准
approval-note = 此请求由您的助手发起。请仅在符合您的意愿时批准。
confirmation-lead = { $site } 请您确认
approve = 批准
deny = 拒绝
reason-open = 拒绝并说明原因
reason-label = 原因
reason-hint = 您的助手会看到这些内容，请勿填写密码或密钥。
reason-send = 拒绝并发送原因
repeat = 相同的请求不久前已执行过。如果批准，将再次执行。
repeat-maybe = 您不久前批准过相同的请求，它可能已被执行。如果批准，可能会执行两次。
expiry-title = 剩余时间
expires-soon = 此链接将在一分钟内过期。
expires-minutes = 此链接将在 { $count } 分钟后过期。
expires-hours = 此链接将在 { $count } 小时后过期。
expires-days = 此链接将在 { $count } 天后过期。
expires-at = 即 { $time }（{ $place }）。
no-longer-open = 此请求已结束。
unattended = 您的助手已停止等待。
unattended-text = 您仍然可以作答。在您让助手继续之前，不会执行任何操作。
offline = 服务器已停止或无法连接。此页面显示的是最后已知的状态。
unsent = 无法确定您最后一次点击是否已送达服务器。如果您已批准，该请求可能已执行，请先核实再重新请求。
reference = 请求 { $code }
queue = 第 { $place } 个，共 { $total } 个
previous = 上一个：
next = 转到下一个请求
too-early = 此请求刚刚出现，因此您的点击未生效。请先阅读再做决定。

## The details of a request

null = 无值
empty-text = 空文本
empty-list = 空列表
empty-object = 无字段
absent = 未提供
items = { $count } 项
lines = { $count } 行
table-size = { $rows } 行，{ $columns } 列
mark-hidden = 这样的代码表示一个原本看不见的字符。
mark-direction = 这样的代码表示一个可能改变文字顺序的隐藏字符。
mark-space = 此符号表示文本开头或行尾的空格。
mark-lookalike = 这样标出的字母与所在单词的其余字母不属于同一字母表。
mark-unnormalized = 这样标记的字符以不常见的方式存储，程序可能不会将其视为您看到的字符。
mark-return = 此符号表示回车符，Windows 会在每个换行符前加上它。
mark-other-space = 带点线的空格不是普通空格，例如全角空格。
stored-order = 按存储顺序从左到右显示所有文本
diff-size = 删除 { $removed } 行，新增 { $added } 行
diff-unchanged = { $count } 行未更改

## A form

form-title = 填写信息
form-title-error = 错误：填写信息
please-fill-in = 请填写以下内容
form-lead = { $site } 请您填写信息
form-note = 您填写的内容会直接发送给 { $site }，不经过您的助手。
form-problems = 尚未发送。请更正以下内容：
send = 发送
optional = （选填）
choose = 请选择…
secret-kept = 您输入的内容已保留，但不会显示。留空即可沿用。
secret-keep = 沿用之前输入的内容
space-is-meant = 该空格是内容的一部分
select-all = 全选
limit-range = { $min } 至 { $max }。
limit-min = 不小于 { $limit }。
limit-max = 不大于 { $limit }。
limit-above = 大于 { $limit }。
limit-below = 小于 { $limit }。
limit-min-length = 至少 { $count } 个字符。
limit-max-length = 最多 { $count } 个字符。
limit-min-items = 至少选择 { $count } 项。
limit-max-items = 最多选择 { $count } 项。
which-one = 您指的是哪一个？
earlier-time = 第一次（{ $offset }）
later-time = 第二次（{ $offset }）
time-zone = 时区
area-africa = 非洲
area-america = 美洲
area-antarctica = 南极洲
area-asia = 亚洲
area-atlantic = 大西洋
area-australia = 澳大利亚
area-europe = 欧洲
area-indian = 印度洋
area-pacific = 太平洋

## Where a request stands

waiting = 正在等待您的助手
waiting-text = 您已作答，但尚未执行任何操作。如果此页面没有变化，请返回助手并让它继续。
take-back = 撤回我的回答
running = 正在执行
running-text = 您的回答已被受理，目前还没有结果。如果此页面没有变化，请返回助手：它可能还有其他问题。
done = 已执行
done-text = 请求已执行。您可以关闭此标签页。
failed = 未能完成
failed-text = 处理已开始，但中途停止。部分操作可能已执行，请先核实再重新请求。
refused-later = 您拒绝了后续步骤
refused-later-text = 拒绝之后，工作未能完成。该步骤之前已完成的内容保持不变。
lost = 结果未知
lost-text = 您的回答已被使用，但没有记录结果。请求可能已执行，请先核实再重新请求。
denied = 已拒绝
denied-text = 该请求不会执行。您可以关闭此标签页。
withdrawn = 不会执行
withdrawn-text = 请求在执行前已被撤回。如仍需要，请再次告知您的助手。
taken-back-text = 该请求或其回答在执行前已被收回。
unrecorded-text = 服务器无法记录该决定，因此没有执行。
server-stopped-text = 服务器在执行请求前已停止。助手需要重新发起请求。
look-again = 再次查看
expired = 此链接已过期
expired-text = 请求未执行。如仍需要，请再次告知您的助手。
too-late = 操作为时已晚
too-late-text = 该请求此前已有定论，因此您刚才的操作未产生任何更改。

## Dead ends

foreign = 此链接属于其他账号
foreign-text = 请使用助手所用的账号登录。如果此链接是他人发给您的，请关闭此标签页。
signed-in-as = 当前登录的账户：
switch-account = 切换账号
unknown = 无法识别此链接
unknown-text = 链接不完整或时间过久。如果您此前已作答，请求可能已执行，请先核实再重新请求。
unavailable = 我们这边出了问题
unavailable-text = 请稍后重新打开请求以查看其状态。
signed-out = 您已退出登录
signed-out-text = 未做任何更改。请重新打开请求并登录。
elsewhere = 请在浏览器中回复此请求
elsewhere-text = 请在浏览器已打开的标签页中回复该请求。如果您已将其关闭，请重新打开。
elsewhere-opened = 已在浏览器中打开新标签页，请在那里继续。
elsewhere-over = 请使用浏览器中已打开的标签页。如果找不到，请向助手询问该请求的状态。
open-in-browser = 在我的浏览器中打开请求
open-list = 在我的浏览器中打开列表
forged = 该操作并非来自此页面
forged-text = 未做任何更改。请重新打开请求并在该页面做出决定。
oversized = 内容过长
oversized-text = 未做任何更改。请重新打开请求并减少发送的内容。
open-again = 重新打开请求

## Guards, other people, third parties and the list

guard-action = 运行工具 { $tool }
guard-confirm = 要使用以下参数运行此工具吗？
allow = 批准，并允许此工具 { $span }
allow-hint = 在此期间，即使参数不同，它也可以不经询问直接运行。
allowed-now = 您已暂时允许此工具。可在此处终止：
span-minutes = { $count } 分钟
span-hours = { $count } 小时
span-days = { $count } 天
requested-by = 请求者：
visit-lead = { $site } 请您前往另一个网站继续
visit-note = 此请求由您的助手发起。它看不到您在那里输入的任何内容。
visit-title = 前往另一个网站继续？
visit-go = 前往 { $host }
referred = 正在等待他人批准
referred-note = 您不能批准自己的请求。有结果后，请让助手继续。
list = 您的请求和已允许的工具
list-empty = 没有待处理的请求，您也没有允许任何工具不经询问运行。
list-waiting = 等待您处理
list-others = 等待他人处理
list-answered = 已回答，尚未结束
list-unfinished = 已结束，可能已部分执行
list-not-run = 已批准，尚未执行
list-allowed = 临时允许
allowed-through = 通过：
allowed-for = 剩余时间：{ $span }
allowance-end = 停止允许

## Where somebody else decides, these stand in for the message without `-requester` or `-approver`.

take-back-requester = 撤回我的请求
waiting-requester = 已批准
waiting-text-requester = 您的请求已获批准，但尚未执行。请返回助手并让它继续。
denied-text-requester = 审批人已拒绝您的请求，因此不会执行。
approval-note-approver = 此请求由该用户的助手发起。请核实后再批准。
reason-hint-approver = 该用户及其助手会看到此内容。
repeat-maybe-approver = 不久前已批准过相同的请求，且可能已执行。如果批准，可能会执行两次。
waiting-approver = 已批准
waiting-text-approver = 发起请求的助手返回后即会执行。您可以关闭此标签页。
running-text-approver = 批准已被受理，目前还没有结果。
withdrawn-text-approver = 请求在执行前已被撤回。
refused-later-approver = 后续步骤已被拒绝
expired-text-approver = 该请求未执行。

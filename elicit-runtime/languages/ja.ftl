### Japanese, model-translated from en.ftl. No native speaker has checked it.

## In a client's form

go-ahead = 続行しますか？
yes = はい
no = いいえ
yes-or-no = 「はい」か「いいえ」を選んでください。
please-correct = 次の点を修正してください：{ $problems }。
problem-separator = 。
decimal-mark = .
integer-as-text = 整数。
number-as-text = 数値（小数点はピリオド）。
progress-waiting = 回答を待っています
progress-working = 処理中

## What is wrong with an answer

sentence = { $clause }。
answer-missing = 回答が届きませんでした
answer-too-large = 回答が長すぎます
answer-unreadable = 回答を読み取れませんでした
required = 「{ $field }」は必須です
not-text = 「{ $field }」には文字列を入力してください
not-integer = 「{ $field }」には整数を入力してください
not-number = 「{ $field }」には数値を入力してください
not-boolean = 「{ $field }」は「はい」か「いいえ」で答えてください
not-option = 「{ $field }」は選択肢の中から選んでください
not-email = 「{ $field }」には name@example.com のようなメールアドレスを入力してください
not-uri = 「{ $field }」には https://example.com/page のような、空白や全角文字を含まない完全なアドレスを入力してください
not-date = 「{ $field }」には 2027-03-14 のように年-月-日の形式で日付を入力してください
not-date-time = 「{ $field }」には 2027-03-14T18:30:00+09:00 のようにタイムゾーン付きの日時を入力してください
has-spaces = 「{ $field }」の前後に空白を入れないでください
lacks-zone = 「{ $field }」には 2027-03-14T18:30:00+09:00 や 2027-03-14T09:30:00Z のようにタイムゾーンが必要です
too-short = 「{ $field }」は{ $count }文字以上で入力してください
too-long = 「{ $field }」は{ $count }文字以内で入力してください
too-few = 「{ $field }」は{ $count }個以上選んでください
too-many = 「{ $field }」で選べるのは{ $count }個までです
too-small = 「{ $field }」は{ $limit }以上にしてください
too-large = 「{ $field }」は{ $limit }以下にしてください
not-above = 「{ $field }」は{ $limit }より大きくしてください
not-below = 「{ $field }」は{ $limit }未満にしてください
is-zero = 「{ $field }」に0は指定できません
inexact = 「{ $field }」は大きすぎて正確に扱えません。数字だけで入力してください
not-constant = 「{ $field }」は「{ $value }」にしてください
failed-check = { $field }：{ $message }

## What is wrong with something typed into a page

two-numbers = 「{ $field }」は2通りに読めます。意図したほうを選んでください
two-times = 「{ $field }」は時計が戻るため、その地域では2回あります。意図したほうを選んでください
skipped-time = 「{ $field }」は時計が進むため、その地域には存在しません
no-zone = 「{ $field }」にはタイムゾーンが必要です。同じ時刻の都市を選んでください
short-year = 「{ $field }」の年は 2027 のように4桁で入力してください
no-scheme = 「{ $field }」は https:// などで始めてください
no-host = 「{ $field }」には https://example.com のように、スラッシュ2つの後にホスト名が必要です
inner-spaces = 「{ $field }」に空白は使えません
lost-lines = 「{ $field }」は複数行ですが、入力欄は1行でした。この大きな欄にもう一度貼り付けてください
wrapped-secret = { $field }の途中に空白があります。キーが2行に折り返されていた可能性があります。1行にして貼り直すか、下のチェックボックスをオンにしてください

## A request

approval-title = このリクエストを承認しますか？
approval-lead = { $site } が承認を求めています
approval-note = これはアシスタントからのリクエストです。意図どおりの場合にのみ承認してください。
confirmation-lead = { $site } が確認を求めています
approve = 承認
deny = 拒否
reason-open = 理由を添えて拒否
reason-label = 理由
reason-hint = この内容はアシスタントが読みます。パスワードやキーは書かないでください。
reason-send = 拒否して理由を送信
repeat = 同じリクエストが少し前に実行されています。承認すると、もう一度実行されます。
repeat-maybe = 少し前に同じリクエストを承認しており、すでに実行された可能性があります。承認すると、2回実行されることがあります。
expiry-title = 残り時間
expires-soon = このリンクはあと1分以内に期限切れになります。
expires-minutes = このリンクはあと{ $count }分で期限切れになります。
expires-hours = このリンクはあと{ $count }時間で期限切れになります。
expires-days = このリンクはあと{ $count }日で期限切れになります。
expires-at = 期限は { $time }（{ $place }）です。
no-longer-open = このリクエストの受付は終了しました。
unattended = アシスタントは待機を終了しました。
unattended-text = 回答はまだ可能です。アシスタントに続行を指示するまで、何も実行されません。
offline = サーバーが停止しているか、接続できません。このページには最後に確認できた状態を表示しています。
unsent = 最後のクリックがサーバーに届いたかどうかは不明です。承認した場合、リクエストは実行された可能性があります。もう一度依頼する前に確認してください。
reference = リクエスト { $code }
queue = { $place } / { $total }
previous = ひとつ前:
next = 次のリクエストへ
too-early = このリクエストは表示されたばかりのため、クリックは無効になりました。内容を読んでから判断してください。

## The details of a request

null = 値なし
empty-text = 空の文字列
empty-list = 空のリスト
empty-object = 項目なし
absent = 指定なし
items = { $count }件
lines = { $count }行
table-size = { $rows }行、{ $columns }列
mark-hidden = このようなコードは、そのままでは見えない文字を表します。
mark-direction = このようなコードは、文字の並び順を変えることがある隠れた文字を表します。
mark-space = この記号は、テキストの先頭または行末の空白を表します。
mark-lookalike = このように示された文字は、同じ単語のほかの文字とは別の文字体系のものです。
mark-unnormalized = このように示された文字は通常と異なる形式で保存されているため、プログラムでは別の文字として扱われることがあります。
mark-return = この記号は、Windowsが改行の前に付ける復帰文字を表します。
mark-other-space = 点線の付いた空白は、全角スペースなど通常と異なる空白です。
stored-order = すべての文字を保存されている順に左から右へ表示する
diff-size = 削除 { $removed }行、追加 { $added }行
diff-unchanged = 変更のない{ $count }行

## A form

form-title = 情報の入力
form-title-error = エラー：情報の入力
please-fill-in = 入力してください
form-lead = { $site } が情報の入力を求めています
form-note = 入力内容はアシスタントを経由せず、{ $site } に直接送信されます。
form-problems = まだ送信されていません。次の点を修正してください。
send = 送信
optional = （任意）
choose = 選択してください
secret-kept = 入力内容は保持されていますが、表示されません。そのまま使う場合は空欄にしてください。
secret-keep = 前回の入力を使う
space-is-meant = この空白は正しい
select-all = すべて選択
limit-range = { $min }以上{ $max }以下。
limit-min = { $limit }以上。
limit-max = { $limit }以下。
limit-above = { $limit }より大きい値。
limit-below = { $limit }未満。
limit-min-length = { $count }文字以上。
limit-max-length = { $count }文字以内。
limit-min-items = { $count }個以上選んでください。
limit-max-items = { $count }個まで選べます。
which-one = どちらですか？
earlier-time = 1回目（{ $offset }）
later-time = 2回目（{ $offset }）
time-zone = タイムゾーン
area-africa = アフリカ
area-america = 南北アメリカ
area-antarctica = 南極
area-asia = アジア
area-atlantic = 大西洋
area-australia = オーストラリア
area-europe = ヨーロッパ
area-indian = インド洋
area-pacific = 太平洋

## Where a request stands

waiting = アシスタントを待っています
waiting-text = 回答は受け付けましたが、まだ何も実行されていません。このページが変わらない場合は、アシスタントに戻って続行するよう伝えてください。
take-back = 回答を取り消す
running = 実行中
running-text = 回答は受理されましたが、まだ結果は出ていません。このページが変わらない場合は、アシスタントに戻ってください。別の質問があるかもしれません。
done = 実行しました
done-text = リクエストは実行されました。このタブは閉じてかまいません。
failed = 完了しませんでした
failed-text = 処理は開始されましたが、途中で止まりました。一部が実行された可能性があるため、再度依頼する前に確認してください。
refused-later = 後のステップを拒否しました
refused-later-text = 拒否の後、処理は完了しませんでした。そのステップより前に行われた内容はそのまま残ります。
lost = 結果は不明です
lost-text = 回答は使われましたが、結果は記録されていません。実行された可能性があるため、再度依頼する前に確認してください。
denied = 拒否しました
denied-text = リクエストは実行されません。このタブは閉じてかまいません。
withdrawn = 実行されません
withdrawn-text = リクエストは実行前に取り下げられました。必要であれば、もう一度アシスタントに依頼してください。
taken-back-text = リクエストまたはその回答は、実行前に取り消されました。
unrecorded-text = サーバーが判断を記録できなかったため、実行されませんでした。
server-stopped-text = リクエストの実行前にサーバーが停止しました。アシスタントが改めてリクエストする必要があります。
look-again = もう一度確認する
expired = このリンクは期限切れです
expired-text = リクエストは実行されていません。必要であれば、もう一度アシスタントに依頼してください。
too-late = 間に合いませんでした
too-late-text = リクエストはすでに確定していたため、今の操作では何も変更されていません。

## Dead ends

foreign = このリンクは別のアカウント用です
foreign-text = アシスタントが使っているアカウントでログインしてください。ほかの人から届いたリンクであれば、このタブを閉じてください。
signed-in-as = サインイン中のアカウント:
switch-account = アカウントを切り替える
unknown = このリンクは見つかりません
unknown-text = リンクが不完全か、古すぎます。以前に回答している場合は実行された可能性があるため、再度依頼する前に確認してください。
unavailable = サーバー側で問題が発生しました
unavailable-text = 少し待ってからリクエストを開き直し、状況を確認してください。
signed-out = ログアウトされています
signed-out-text = 何も変更されていません。リクエストを開き直してログインしてください。
elsewhere = このリクエストにはブラウザで回答します
elsewhere-text = リクエストには、ブラウザで開かれたタブで回答します。閉じてしまった場合は、開き直してください。
elsewhere-opened = ブラウザで新しいタブを開きました。そちらで続けてください。
elsewhere-over = ブラウザで開かれたタブを使用してください。見つからない場合は、リクエストの状況をアシスタントに確認してください。
open-in-browser = ブラウザでリクエストを開く
open-list = 一覧をブラウザで開く
forged = このページからの操作ではありません
forged-text = 何も変更されていません。リクエストを開き直し、そこで判断してください。
oversized = 長すぎます
oversized-text = 何も変更されていません。リクエストを開き直し、内容を短くして送信してください。
open-again = リクエストを開き直す

## Guards, other people, third parties and the list

guard-action = ツール { $tool } を実行
guard-confirm = このツールを次の引数で実行しますか？
allow = 承認して、このツールを{ $span }許可
allow-hint = その間は、別の引数でも確認なしで実行できるようになります。
allowed-now = このツールを一定時間許可しました。許可はこちらで終了できます:
span-minutes = { $count }分間
span-hours = { $count }時間
span-days = { $count }日間
requested-by = 依頼者：
visit-lead = { $site } が別のサイトでの続行を求めています
visit-note = これはアシスタントからのリクエストです。移動先で入力した内容はアシスタントには見えません。
visit-title = 別のサイトで続行しますか？
visit-go = { $host } に進む
referred = 他の人の承認を待っています
referred-note = 自分のリクエストは承認できません。決定されたら、アシスタントに続行するよう伝えてください。
list = リクエストと許可したツール
list-empty = 待機中のものはなく、確認なしの実行を許可したツールもありません。
list-waiting = あなたの回答待ち
list-others = 他の人の回答待ち
list-answered = 回答済み（未完了）
list-unfinished = 終了（一部が実行された可能性があります）
list-not-run = 承認済み（未実行）
list-allowed = 一時的に許可
allowed-through = 経由：
allowed-for = 残り時間：{ $span }
allowance-end = 許可をやめる

## Where somebody else decides, these stand in for the message without `-requester` or `-approver`.

take-back-requester = リクエストを取り下げる
waiting-requester = 承認されました
waiting-text-requester = リクエストは承認されましたが、まだ実行されていません。アシスタントに戻って続行するよう伝えてください。
denied-text-requester = 承認者がリクエストを拒否したため、実行されません。
approval-note-approver = これはその人のアシスタントからのリクエストです。内容を確認した場合にのみ承認してください。
reason-hint-approver = この内容は依頼者とそのアシスタントが読みます。
repeat-maybe-approver = 同じリクエストが少し前に承認され、実行された可能性があります。承認すると二重に実行されることがあります。
waiting-approver = 承認済み
waiting-text-approver = 依頼元のアシスタントが戻ったときに実行されます。このタブは閉じてかまいません。
running-text-approver = 承認は受理されましたが、結果はまだ出ていません。
withdrawn-text-approver = リクエストは実行前に取り下げられました。
refused-later-approver = 後のステップが拒否されました
expired-text-approver = リクエストは実行されませんでした。

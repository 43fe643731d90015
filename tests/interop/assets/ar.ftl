### Part of a right-to-left language, as a host would add it. Model-translated.

approval-title = هل توافق على هذا الطلب؟
approval-lead = يطلب { $site } موافقتك
approval-note = قدّم مساعدك هذا الطلب. وافق عليه فقط إذا كان هو ما تريده.
approve = موافقة
deny = <b>رفض</b>
reason-open = الرفض مع ذكر السبب
lines = الأسطر: { $count }
expires-minutes = الدقائق المتبقية لهذا الرابط: { $count }.

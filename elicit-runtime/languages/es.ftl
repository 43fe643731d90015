### Spanish, model-translated from en.ftl. No native speaker has checked it.

## In a client's form

go-ahead = ¿Continuar?
yes = Sí
no = No
yes-or-no = Elige sí o no.
please-correct = Corrige lo siguiente: { $problems }.
problem-separator = {"; "}
decimal-mark = ,
integer-as-text = Un número entero.
number-as-text = Un número, con punto para los decimales.
progress-waiting = Esperando una respuesta
progress-working = En curso

## What is wrong with an answer

sentence = { $clause }.
answer-missing = no llegó ninguna respuesta
answer-too-large = la respuesta es demasiado larga
answer-unreadable = no se pudo leer la respuesta
required = «{ $field }» es un campo obligatorio
not-text = «{ $field }» debe ser texto
not-integer = «{ $field }» debe ser un número entero
not-number = «{ $field }» debe ser un número
not-boolean = «{ $field }» debe ser sí o no
not-option = «{ $field }» debe estar entre las opciones ofrecidas
not-email = «{ $field }» debe ser una dirección de correo, como name@example.com
not-uri = «{ $field }» debe ser una dirección completa, sin espacios ni letras no ASCII, como https://example.com/page
not-date = «{ $field }» debe ser una fecha con la forma año-mes-día, como 2027-03-14
not-date-time = «{ $field }» debe ser una fecha y hora con su zona horaria, como 2027-03-14T18:30:00+01:00
has-spaces = «{ $field }» no debe tener espacios al principio ni al final
lacks-zone = «{ $field }» necesita una zona horaria, como en 2027-03-14T18:30:00+01:00 o 2027-03-14T17:30:00Z
too-short = «{ $field }» debe tener al menos { $count } { $count ->
    [one] carácter
   *[other] caracteres
}
too-long = «{ $field }» debe tener como máximo { $count } { $count ->
    [one] carácter
   *[other] caracteres
}
too-few = «{ $field }» necesita al menos { $count } { $count ->
    [one] opción
   *[other] opciones
}
too-many = «{ $field }» admite como máximo { $count } { $count ->
    [one] opción
   *[other] opciones
}
too-small = «{ $field }» debe ser como mínimo { $limit }
too-large = «{ $field }» debe ser como máximo { $limit }
not-above = «{ $field }» debe ser mayor que { $limit }
not-below = «{ $field }» debe ser menor que { $limit }
is-zero = «{ $field }» no puede ser cero
inexact = «{ $field }» es demasiado grande para ser exacto; escribe todas las cifras
not-constant = «{ $field }» debe ser «{ $value }»
failed-check = { $field }: { $message }

## What is wrong with something typed into a page

two-numbers = «{ $field }» se puede leer de dos maneras. Elige la que quieres decir
two-times = «{ $field }» ocurre allí dos veces, porque se atrasa el reloj. Elige la que quieres decir
skipped-time = «{ $field }» no existe allí, porque se adelanta el reloj
no-zone = «{ $field }» necesita una zona horaria. Elige una ciudad con tu misma hora
short-year = «{ $field }» necesita un año de cuatro cifras, como 2027
no-scheme = «{ $field }» debe empezar por https:// o similar
no-host = «{ $field }» necesita un nombre de servidor tras las dos barras, como en https://example.com
inner-spaces = «{ $field }» no debe contener espacios
lost-lines = «{ $field }» tiene varias líneas y el campo solo tenía una. Vuelve a pegarlo en este campo más grande
wrapped-secret = { $field } tiene un espacio en medio, como cuando una clave se parte en dos líneas. Vuelve a pegarla en una sola línea o marca la casilla de debajo

## A request

approval-title = ¿Aprobar esta solicitud?
approval-lead = { $site } pide tu aprobación
approval-note = Tu asistente hizo esta solicitud. Apruébala solo si es lo que quieres.
confirmation-lead = { $site } te pide confirmación
approve = Aprobar
deny = Rechazar
reason-open = Rechazar con un motivo
reason-label = Motivo
reason-hint = Tu asistente lo leerá, así que no incluyas contraseñas ni claves.
reason-send = Rechazar y enviar el motivo
repeat = Hace poco se ejecutó una solicitud idéntica. Si la apruebas, se ejecutará otra vez.
repeat-maybe = Hace poco aprobaste una solicitud idéntica, que puede haberse ejecutado. Si apruebas esta, puede ocurrir dos veces.
expiry-title = Tiempo restante
expires-soon = Este enlace caduca en menos de un minuto.
expires-minutes = Este enlace caduca en { $count } { $count ->
    [one] minuto
   *[other] minutos
}.
expires-hours = Este enlace caduca en { $count } { $count ->
    [one] hora
   *[other] horas
}.
expires-days = Este enlace caduca en { $count } días.
expires-at = Es decir, a las { $time } ({ $place }).
no-longer-open = Esta solicitud ya no está abierta.
unattended = Tu asistente ha dejado de esperar.
unattended-text = Aún puedes responder. No se ejecutará nada hasta que además le pidas a tu asistente que continúe.
offline = El servidor se ha detenido o no está accesible. Esta página muestra lo último que supo.
unsent = No se sabe si tu último clic llegó al servidor. Si aprobaste, puede que la solicitud se haya realizado, así que compruébalo antes de pedirla de nuevo.
reference = Solicitud { $code }
queue = { $place } de { $total }
previous = Antes:
next = Ir a la siguiente solicitud
too-early = Esta solicitud acaba de aparecer, así que tu clic no ha contado. Léela y luego decide.

## The details of a request

null = sin valor
empty-text = texto vacío
empty-list = lista vacía
empty-object = sin campos
absent = no indicado
items = { $count } { $count ->
    [one] elemento
   *[other] elementos
}
lines = { $count } { $count ->
    [one] línea
   *[other] líneas
}
table-size = { $rows } filas, { $columns } { $columns ->
    [one] columna
   *[other] columnas
}
mark-hidden = Un código así representa un carácter que de otro modo no verías.
mark-direction = Un código así representa un carácter oculto que puede cambiar el orden del texto.
mark-space = Este signo representa un espacio al principio de un texto o al final de una línea.
mark-lookalike = Una letra marcada así es de un alfabeto distinto al del resto de la palabra.
mark-unnormalized = Una letra marcada así está guardada de forma poco habitual, y un programa puede no tomarla por la letra que ves.
mark-return = Este signo representa un retorno de carro, que Windows pone antes de cada salto de línea.
mark-other-space = Un espacio con puntos debajo no es un espacio normal, como un espacio de no separación.
stored-order = Mostrar todo el texto de izquierda a derecha, en el orden en que está guardado
diff-size = Líneas: { $removed } menos, { $added } más
diff-unchanged = { $count } líneas sin cambios

## A form

form-title = Introduce tus datos
form-title-error = Error: introduce tus datos
please-fill-in = Rellena este formulario
form-lead = { $site } te pide unos datos
form-note = Lo que introduzcas va directamente a { $site }, sin pasar por tu asistente.
form-problems = Aún no se ha enviado nada. Corrige lo siguiente:
send = Enviar
optional = (opcional)
choose = Elegir…
secret-kept = Lo que introdujiste se conserva, pero no se muestra. Deja el campo vacío para usarlo.
secret-keep = Usar lo que introduje antes
space-is-meant = El espacio forma parte del valor
select-all = Seleccionar todo
limit-range = De { $min } a { $max }.
limit-min = Como mínimo { $limit }.
limit-max = Como máximo { $limit }.
limit-above = Más de { $limit }.
limit-below = Menos de { $limit }.
limit-min-length = Al menos { $count } { $count ->
    [one] carácter
   *[other] caracteres
}.
limit-max-length = Como máximo { $count } { $count ->
    [one] carácter
   *[other] caracteres
}.
limit-min-items = Elige al menos { $count }.
limit-max-items = Elige como máximo { $count }.
which-one = ¿Cuál quieres decir?
earlier-time = La primera vez ({ $offset })
later-time = La segunda vez ({ $offset })
time-zone = Zona horaria
area-africa = África
area-america = América
area-antarctica = Antártida
area-asia = Asia
area-atlantic = Océano Atlántico
area-australia = Australia
area-europe = Europa
area-indian = Océano Índico
area-pacific = Océano Pacífico

## Where a request stands

waiting = Esperando a tu asistente
waiting-text = Has respondido, pero aún no se ha hecho nada con tu respuesta. Si esta página no cambia, vuelve a tu asistente y dile que continúe.
take-back = Retirar mi respuesta
running = En curso
running-text = Tu respuesta se ha recibido y aún no hay resultado. Si esta página no cambia, vuelve a tu asistente: puede tener otra pregunta.
done = Ejecutada
done-text = La solicitud se ha ejecutado. Puedes cerrar esta pestaña.
failed = No se completó
failed-text = El trabajo empezó y luego se detuvo. Puede haberse ejecutado en parte, así que compruébalo antes de volver a pedirlo.
refused-later = Has rechazado un paso posterior
refused-later-text = El trabajo no terminó tras ese rechazo. Lo que se hiciera antes de ese paso queda hecho.
lost = Se desconoce el resultado
lost-text = Tu respuesta se usó, pero no se registró ningún resultado. La solicitud puede haberse ejecutado, así que compruébalo antes de volver a pedirla.
denied = Rechazada
denied-text = La solicitud no se ejecutará. Puedes cerrar esta pestaña.
withdrawn = No se ejecutará
withdrawn-text = La solicitud se retiró antes de ejecutarse. Si aún la quieres, vuelve a pedírsela a tu asistente.
taken-back-text = La solicitud o su respuesta se retiró antes de ejecutarse.
unrecorded-text = El servidor no pudo registrar la decisión, así que no actuó.
server-stopped-text = El servidor se detuvo antes de ejecutar la solicitud. El asistente tiene que volver a pedirla.
look-again = Volver a mirar
expired = Este enlace ha caducado
expired-text = La solicitud no se ejecutó. Si aún la quieres, vuelve a pedírsela a tu asistente.
too-late = Llegó demasiado tarde
too-late-text = La solicitud ya estaba resuelta, así que tu último clic no cambió nada.

## Dead ends

foreign = Este enlace es para otra cuenta
foreign-text = Inicia sesión con la cuenta que usa tu asistente. Si alguien te envió este enlace, cierra esta pestaña.
signed-in-as = Has iniciado sesión como:
switch-account = Cambiar de cuenta
unknown = No se reconoce este enlace
unknown-text = Está incompleto o es demasiado antiguo. Si ya lo respondiste, la solicitud puede haberse ejecutado, así que compruébalo antes de volver a pedirla.
unavailable = Algo ha fallado por nuestra parte
unavailable-text = Vuelve a abrir la solicitud en un momento para ver su estado.
signed-out = Se ha cerrado tu sesión
signed-out-text = No se ha cambiado nada. Vuelve a abrir la solicitud para iniciar sesión.
elsewhere = Responde a esta solicitud en tu navegador
elsewhere-text = La solicitud se responde en la pestaña que se abrió en tu navegador. Si la has cerrado, vuelve a abrirla.
elsewhere-opened = Se ha abierto una pestaña nueva en tu navegador. Continúa allí.
elsewhere-over = Usa la pestaña que se abrió en tu navegador. Si ya no está, pregunta a tu asistente por el estado de la solicitud.
open-in-browser = Abrir la solicitud en mi navegador
open-list = Abrir la lista en mi navegador
forged = Eso no vino de esta página
forged-text = No se ha cambiado nada. Vuelve a abrir la solicitud y decide allí.
oversized = Es demasiado largo
oversized-text = No se ha cambiado nada. Vuelve a abrir la solicitud y envía menos.
open-again = Volver a abrir la solicitud

## Guards, other people, third parties and the list

guard-action = Ejecutar la herramienta { $tool }
guard-confirm = ¿Ejecutar esta herramienta con estos argumentos?
allow = Aprobar y permitir esta herramienta durante { $span }
allow-hint = Podrá ejecutarse sin preguntarte, también con otros argumentos.
allowed-now = Has permitido esta herramienta durante un tiempo. Puedes anularlo aquí:
span-minutes = { $count } { $count ->
    [one] minuto
   *[other] minutos
}
span-hours = { $count } horas
span-days = { $count } días
requested-by = Solicitado por:
visit-lead = { $site } te pide continuar en otro sitio
visit-note = Tu asistente hizo esta solicitud. No verá nada de lo que introduzcas allí.
visit-title = ¿Continuar en otro sitio?
visit-go = Continuar en { $host }
referred = Esperando la aprobación de otra persona
referred-note = No puedes aprobar tu propia solicitud. Cuando se haya decidido, dile a tu asistente que continúe.
list = Tus solicitudes y herramientas permitidas
list-empty = No hay nada pendiente ni has permitido que ninguna herramienta se ejecute sin preguntar.
list-waiting = Te esperan a ti
list-others = Esperan a otra persona
list-answered = Respondidas y aún sin terminar
list-unfinished = Terminadas, quizá realizadas en parte
list-not-run = Aprobada y aún sin ejecutar
list-allowed = Permitidas por un tiempo
allowed-through = A través de:
allowed-for = Tiempo restante: { $span }
allowance-end = Dejar de permitir

## Where somebody else decides, these stand in for the message without `-requester` or `-approver`.

take-back-requester = Retirar mi solicitud
waiting-requester = Aprobada
waiting-text-requester = Tu solicitud se ha aprobado, pero aún no se ha ejecutado. Vuelve a tu asistente y dile que continúe.
denied-text-requester = Quien debía aprobarla ha rechazado tu solicitud, así que no se ejecutará.
approval-note-approver = El asistente de esa persona hizo esta solicitud. Apruébala solo si la has revisado.
reason-hint-approver = Esa persona y su asistente leerán esto.
repeat-maybe-approver = Hace poco se aprobó una solicitud idéntica, que puede haberse ejecutado. Si apruebas, puede ocurrir dos veces.
waiting-approver = Aprobada
waiting-text-approver = La solicitud se ejecutará cuando vuelva el asistente que la hizo. Puedes cerrar esta pestaña.
running-text-approver = La aprobación se ha recibido y aún no hay resultado.
withdrawn-text-approver = La solicitud se retiró antes de ejecutarse.
refused-later-approver = Se rechazó un paso posterior
expired-text-approver = La solicitud no se ejecutó.

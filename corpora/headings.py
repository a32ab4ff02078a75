"""What a document puts before a colon, or a server after its time stamp, that is nobody's name."""

HEADINGS = (
    "trace|debug|dbg|info|inf|notice|warn|warning|wrn|error|err|crit|critical|fatal|alert|severe"
    "|server|database|db|kernel|system|worker|cache|api|scheduler|backup|status|request|response"
    "|note|nb|action|decision|resolved|motion|agreed|present|absent|apologies|item|todo|done|next"
    "|q|a|question|answer|frage|antwort|pregunta|respuesta|réponse|질문|답변|답|问|答"
    "|tip|hint|caution|important|example|usage|step|problem|symptom|cause|fix|solution|result"
    "|ingredients?|method|directions|serves|prep|cook|breakfast|lunch|dinner|snack"
    "|title|author|name|date|time|subject|from|to|cc|summary|description|rating|pros?|cons?"
    "|term|word|definition|meaning|synonyms?|front|back|english|french|german|spanish|korean"
    "|(?:mon|tues|wednes|thurs|fri|satur|sun)day|morning|afternoon|evening|night|mood|weather"
    "|today|yesterday|day|week|verse|chorus|bridge|intro|outro|added|changed|fixed|removed|feat"
)

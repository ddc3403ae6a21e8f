// Extraction patterns: regular expressions with %Pattern and @ANNOTATION references, and {tokens}.
grammar Extraction;

pattern : choice EOF ;

choice : sequence ('|' sequence)* ;

sequence : item* ;

// A quantifier after TEXT applies to its last character.
item : (group | atom) QUANTIFIER? ;

group : GROUP_OPEN choice ')' ;

atom
    : TEXT
    | SPACES
    | CLASS
    | ESCAPE
    | BACKREFERENCE
    | REFERENCE
    | INFLECTION
    | STEM
    | ANNOTATION
    | TOKEN
    | SPECIAL
    | SIGIL
    ;

GROUP_OPEN : '(' ('?' (':' | 'i:' | '-i:' | '>' | '=' | '!' | '<=' | '<!' | '<' NAME '>'))? ;
QUANTIFIER : ([?*+] | '{' [0-9]+ (',' [0-9]*)? '}') [?+]? ;
CLASS : '[' ('\\' . | ~[\]\\])+ ']' ;
REFERENCE : '%' NAME | '%{' NAME '}' ;
// %{Name:stem,stem} uses a pattern in which %1 and %2 stand for those stems.
INFLECTION : '%{' NAME ':' ~[}\r\n]* '}' ;
STEM : '%' [1-9] ;
ANNOTATION : '@' NAME | '@{' NAME '}' ;
// {} or {lemma=pay pos=VERB}. Unlike a count, it does not start with a digit.
TOKEN : '{' [ \t]* ([A-Za-z] ('\\' . | ~[}\\])*)? '}' ;
CONTINUATION : '\\' '\r'? '\n' [ \t]* -> skip ;
BACKREFERENCE : '\\' [1-9] [0-9]* | '\\k<' NAME '>' ;
ESCAPE : '\\' ([pPx] '{' ~[}]* '}' | 'u' HEX HEX HEX HEX | .) ;
SPACES : [ \t]+ ;
SPECIAL : [.^$] ;
SIGIL : [%@] ;
TEXT : ~[ \t\\|()[\]{}?*+.^$%@]+ ;
OTHER : . ;

fragment NAME : [A-Za-z] [A-Za-z0-9_]* ;
fragment HEX : [0-9A-Fa-f] ;

// Value expressions. Operators are listed from the tightest to the loosest.
grammar Value;

value : expression EOF ;

expression
    : literal=(NUMBER | TEXT)
    | name=NAME arguments?
    | '(' expression ')'
    | expression '.' name=NAME arguments?
    | op='-' expression
    | expression op=('*' | '/' | '%') expression
    | expression op=('+' | '-' | '~') expression
    | expression op='&' expression
    | expression op='??' expression
    | expression op=('==' | '!=' | '<' | '<=' | '>' | '>=') expression
    | op='not' expression
    | expression op='and' expression
    | expression op='or' expression
    ;

arguments : '(' (expression (',' expression)*)? ')' ;

NUMBER : [0-9]+ ('.' [0-9]+)? ;
// Two quotes stand for one.
TEXT : ('\'' ~['\r\n]* '\'')+ ;
NAME : [A-Za-z_] [A-Za-z0-9_]* ;
SPACE : ([ \t\u00A0] | '\\' '\r'? '\n')+ -> skip ;
OTHER : . ;

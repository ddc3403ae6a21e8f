// The outer syntax of a .rules file. Strings hold patterns (Extraction.g4) and values (Value.g4).
// The compiler parses one declaration at a time, so that an error costs only its own.
grammar RuleFile;

// Released packs may use these words as names, so the lexer reads them as NAME, and
// compiler/parse/contextual_keywords.h changes the type of those that are keywords.
tokens { LAYER, LINK, DOMAIN, USES, ON_DEMAND }

declaration
    : directive
    | setting
    | layerDeclaration
    | domainDeclaration
    | typeDeclaration
    | linkDeclaration
    | patternDeclaration
    | wordsDeclaration
    | tableDeclaration
    | ruleDeclaration
    ;

directive : keyword=(IMPORT | EXTENDS | DISABLE) STRING ;

setting : SETTING NAME VALUE ;

layerDeclaration : LAYER name=NAME ON_DEMAND? (USES used+=NAME (',' used+=NAME)*)? ON_DEMAND? ;

domainDeclaration : DOMAIN NAME ;

typeDeclaration : TYPE name=NAME ('->' valueType=NAME)? fields? ('AS' element=NAME)? ;

linkDeclaration : LINK NAME fields ;

fields : '(' field (',' field)* ')' ;

field : name=NAME (':' types+=NAME ('|' types+=NAME)* optional='?'?)? ;

patternDeclaration : EXTEND? PATTERN name=NAME ('->' valueType=NAME)? alternative* ;

alternative : STRING VALUE? ;

wordsDeclaration : WORDS NAME 'FROM' STRING ;

tableDeclaration : TABLE NAME (STRING VALUE)* ;

ruleDeclaration : EXTEND? RULENAME STRING ','? (attribute ','?)* ;

// A whole number needs no quotes: PRIORITY=1.
attribute : ATTRIBUTE text=(STRING | DATE | SIGNED_NUMBER) clause* VALUE? ;

clause
    : keyword='AT' argument=(DATE | NAME)
    | keyword='IN' argument=NAME
    | keyword='TAGS' argument=STRING
    ;

IMPORT : 'IMPORT' ;
EXTENDS : 'EXTENDS' ;
DISABLE : 'DISABLE' ;
SETTING : 'SETTING' ;
TYPE : 'TYPE' ;
EXTEND : 'EXTEND' ;
PATTERN : 'PATTERN' ;
WORDS : 'WORDS' ;
TABLE : 'TABLE' ;
RULENAME : 'RULENAME' [ \t]* '=' ;
ATTRIBUTE : [A-Z] [A-Z0-9_]* [ \t]* '=' ;

// The rest of the line, up to a comment.
VALUE : '=' ('\'' ~['\r\n]* '\'' | '"' ~["\r\n]* '"' | '/' ~[/\r\n] | ~[/\r\n])* ;

// A backslash before the end of a line continues the string on the next.
STRING : OPEN_STRING '"' ;
UNCLOSED_STRING : OPEN_STRING ;
fragment OPEN_STRING : '"' ('\\\r\n' | '\\' . | ~["\\\r\n])* ;

DATE : [0-9] [0-9TWZ:.+\-]* ;
SIGNED_NUMBER : '-' [0-9]+ ;
NAME : [A-Za-z_] [A-Za-z0-9_.]* ;

COMMENT : '//' ~[\r\n]* -> channel(HIDDEN) ;
SPACE : [ \t\r\n\u00A0]+ -> skip ;
OTHER : . ;
